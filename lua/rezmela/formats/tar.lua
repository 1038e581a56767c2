---Goes through the members of a tar file, gzipped or not, holding only those that are asked for.
local archive = require("rezmela.archive")
local lfs = require("lfs")

local tar = {}

local PIECE = 1 << 20

---@class rezmela.TarKind
---@field what string What the file should be, such as "an OAR".
---@field bytes integer The most that it may unpack to, in whole MiB.
---@field members integer The most that it may have.

---@param kind rezmela.TarKind
---@param failure string
---@return string
local function explain(kind, failure)
  local size = kind.bytes >> 20
  local limit = size % 1024 == 0 and size // 1024 .. " GiB" or size .. " MiB"
  local causes = {
    cut = "is cut short",
    damaged = "is damaged",
    foreign = "is not " .. kind.what,
    large = ("unpacks to over %s, which is the limit"):format(limit),
    many = ("has over %d members, which is the limit"):format(kind.members),
  }
  return causes[failure] or failure
end

---Calls `visit` for each member until it returns true. Its `take` gives the member's bytes, or nil
---if they cannot be read, which ends the walk. What is not a plain file has an empty name.
---@param path string
---@param kind rezmela.TarKind
---@param visit fun(name: string, size: integer, take: fun(): string?): boolean?
---@param progress? fun(share: number) It may yield.
---@return string? failure It continues a sentence that begins with the file's name.
function tar.walk(path, kind, visit, progress)
  local reader <close>, failure = archive.reader(path, kind.bytes)
  if not reader then return explain(kind, failure or "foreign") end
  local total, left = math.max(1, lfs.attributes(path, "size") or 0), 0
  local function read_rest(pieces)
    while left > 0 and not failure do
      local size = math.min(left, PIECE)
      if pieces then
        local piece
        piece, failure = reader:read(size)
        pieces[#pieces + 1], size = piece, #(piece or "")
      else
        failure = select(2, reader:skip(size))
      end
      left = left - size
      if progress and left > 0 then progress(reader:position() / total) end
    end
    return not failure and pieces and table.concat(pieces) or nil
  end
  local function take()
    return read_rest {}
  end
  for _ = 0, kind.members do
    local name, size = reader:next()
    if not name then return size and explain(kind, size) end
    if size > kind.bytes then return explain(kind, "large") end
    left = size
    if visit(name:gsub("^%./", ""), size, take) and not failure then return nil end
    read_rest()
    if failure then return explain(kind, failure) end
    if progress then progress(reader:position() / total) end
  end
  return explain(kind, "many")
end

return tar
