---A deliberate fault: items reach the disk in one transaction, and their states in the next.
local Storage = require("rezmela.item.storage")

local save = Storage.save

function Storage:save(all)
  save(self, all)
  self.engine.store:commit()
end
