---Uses the teaching panels as a browser would.
local class = {}

function class.press(person, name, details)
  assert(person:touch(assert(person:find(name), "nothing is called " .. name), details))
end

function class.sees(person, name, property)
  return assert(person:find(name), "nothing is called " .. name):get(property, person.visitor)
end

---One field of each of a grid's cells.
function class.cells(person, name, field)
  local found = {}
  for index, cell in ipairs(class.sees(person, name, "Cells") or {}) do
    found[index] = cell[field or "text"]
  end
  return found
end

---Uses the cell that has this text.
function class.choose(person, name, text, action)
  for _, cell in ipairs(class.sees(person, name, "Cells")) do
    if cell.text == text then
      return class.press(person, name, { value = cell.id, action = action })
    end
  end
  error(("%s has no cell %s"):format(name, text))
end

function class.last_heard(person)
  return person.heard[#person.heard]
end

return class
