---A deliberate fault: items reach the disk in one transaction, and their states in the next.
local Storage = require("rezmela.item.storage")

local new = Storage.new

function Storage.new(engine)
  local methods = getmetatable(engine.store).__index
  local put_state = methods.put_item
  function methods.put_item(store, ...)
    store:commit()
    put_state(store, ...)
  end
  return new(engine)
end
