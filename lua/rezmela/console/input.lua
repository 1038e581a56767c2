---What is typed at a console: an expression, whose values are shown, or statements.
local input = {}

---@param code string
---@param env table
---@return function? chunk
---@return string? message
function input.compile(code, env)
  local expression = load("return " .. code, "=console", "t", env)
  if expression then return expression end
  return load(code, "=console", "t", env)
end

---Whether further lines could make `code` whole.
---@param code string
---@return boolean
function input.is_unfinished(code)
  local _, message = input.compile(code, {})
  if not message then return false end
  local _, as_expression = load("return " .. code)
  return message:find("<eof>$") ~= nil or tostring(as_expression):find("near <eof>$") ~= nil
end

---Makes the locals that open an entry into variables, so that the next entry has them too.
---@param code string
---@return string
function input.keep_locals(code)
  local names = code:match("^%s*local%s+function%s+([%w_]+)")
    or code:match("^%s*local%s+([%w_,%s]+)=")
  if not names then return code end
  local kept = ("%s\n;%s = %s"):format(code, names:gsub("[%w_]+", "_ENV.%0"), names)
  return load(kept) and kept or code
end

return input
