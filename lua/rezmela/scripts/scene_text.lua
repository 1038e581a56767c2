---Numbers in the fields of a scene's `!` lines, the same under any locale.
local scene_text = {}

---@param value number
---@return string
function scene_text.number(value)
  return (("%.3f"):format(value):gsub(",", "."):gsub("%.?0+$", ""):gsub("^%-0$", "0"))
end

---@param value rezmela.Vec
---@return string
function scene_text.vector(value)
  local number = scene_text.number
  return ("<%s, %s, %s>"):format(number(value.x), number(value.y), number(value.z))
end

---@param text? string
---@return number?
function scene_text.read_number(text)
  -- Before three digits, a comma may mark thousands, and is refused.
  local numbers = world:parse_numbers(((text or ""):gsub(",(%d%d?)%s*$", ".%1")))
  return numbers and #numbers == 1 and numbers[1] or nil
end

---@param text? string
---@return rezmela.Vec?
function scene_text.read_vector(text)
  local numbers = world:parse_numbers(((text or ""):gsub(",", ", ")))
  return numbers and #numbers == 3 and vec(table.unpack(numbers)) or nil
end

return scene_text
