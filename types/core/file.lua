---@meta

---@class rezmela.core.file
local file = {}

---Replaces a file whole or not at all, and returns once the disk has it.
---@param path string
---@param bytes string
---@param private? boolean Whether only the owner may read it.
---@return true? ok
---@return string? message "path: cause"
function file.replace(path, bytes, private) end

---@class rezmela.core
---@field file rezmela.core.file
