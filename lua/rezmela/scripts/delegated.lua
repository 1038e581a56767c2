---Delegated clicks: how the controller passes on the touches of parts that are not its own.
local delegated = {}

local CLICK = 40510

---With a full stop, whatever the locale.
local function decimal(value)
  return (("%.6f"):format(value):gsub(",", "."))
end

---@param root rezmela.Item
---@param touch rezmela.Touch
function delegated.send(root, touch)
  local st = ("<%s, %s, 0.000000>"):format(decimal(touch.st.x), decimal(touch.st.y))
  local text = ("%s|%d|%d|%s"):format(touch.part, touch.link, touch.face, st)
  root:link_message(CLICK, text, touch.visitor.key)
end

---Returns an on.link_message that calls `handlers[part's name](touch)` for each delegated click.
---@param handlers table<string, fun(touch: rezmela.Touch)>
---@return fun(link: integer, number: integer, text: string, key: string)
function delegated.to(handlers)
  return function(_, number, text, key)
    if number ~= CLICK then return end
    local name = text:match("^(.*)|%d+|%-?%d+|[^|]*$")
    local visitor = handlers[name] and world:visitor(key)
    local touch = visitor and visitor.touch
    if touch and touch.part == name then handlers[name](touch) end
  end
end

return delegated
