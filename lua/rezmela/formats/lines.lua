---What the line-based text formats share.
local lines = {}

local BYTE_ORDER_MARK = "\u{FEFF}"

lines.NOT_UTF8 = "this is not UTF-8 text; save the file as UTF-8"

---@param text string
---@return string
function lines.trim(text)
  local first = text:find("[^ \t]")
  return first and text:match("^.*[^ \t]", first) or ""
end

---Iterates over lines, however they end: number, text, and the offset of its first byte.
---@param text string
---@return fun(): integer?, string, integer
function lines.each(text)
  local start = text:sub(1, #BYTE_ORDER_MARK) == BYTE_ORDER_MARK and #BYTE_ORDER_MARK + 1 or 1
  local following, number = text:gmatch("()([^\r\n]*)\r?\n?", start), 0
  return function()
    local offset, line = following()
    number = number + 1
    return line and number, line, offset --[[@as integer]]
  end
end

---Quotes a user's text for a message, cut short and on one line.
---@param text string
---@return string
function lines.quote(text)
  if not utf8.len(text) then text = text:gsub("[\128-\255]", "?") end
  local cut = utf8.offset(text, 61)
  if cut and cut <= #text then text = text:sub(1, cut - 1) .. "..." end
  return '"' .. text:gsub("[\0-\31\127]", "?") .. '"'
end

---@param file string
---@param number integer
---@param cause string A format for the remaining arguments.
---@return string
function lines.message(file, number, cause, ...)
  return ("%s:%d: %s"):format(file, number, cause:format(...))
end

---Says why a file cannot be read as text at all, if that is so.
---@param text string
---@param file string
---@param limit integer Bytes.
---@return string? message
function lines.refusal(text, file, limit)
  if #text > limit then
    return ("%s: has %d bytes, and the limit is %d"):format(file, #text, limit)
  end
  if text:find("\0", 1, true) then return ("%s: %s"):format(file, lines.NOT_UTF8) end
end

return lines
