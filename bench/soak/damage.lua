---Damages a world.db in random places. The command must find nothing amiss, or else report the file
---and leave it as it is.
local files = require("tests.support.files")
local served = require("tests.support.served")
local site = require("soak.site")

local PAGE = 4096

local function overwrite(bytes, at, new)
  return bytes:sub(1, at) .. new .. bytes:sub(at + #new + 1)
end

local HARMS = {
  function(bytes)
    return bytes:sub(1, math.random(0, #bytes - 1))
  end,
  function(bytes)
    return overwrite(bytes, math.random(0, #bytes // PAGE - 1) * PAGE, ("\0"):rep(PAGE))
  end,
  function(bytes)
    return overwrite(bytes, math.random(0, #bytes - 64), ("\165"):rep(64))
  end,
  function(bytes)
    return overwrite(bytes, math.random(0, 99), string.char(math.random(0, 255)))
  end,
}

---@param run soak.Run
return function(run)
  local folder, rounds, reported = site.create(), run.short and 12 or 400, 0
  local path = folder .. "/world.db"
  local fill = 'for x = 1, 30 do board:place("Rock Pile", vec(5 * x, 50, 21)) end'
  assert(select(2, served.rezmela("run", folder, "-e", fill)) == 0)
  local good = files.read(path)
  for round = 1, rounds do
    local damaged = HARMS[round % #HARMS + 1](good)
    os.remove(path .. "-wal")
    files.write(path, damaged)
    local _, status, errors = served.rezmela("run", folder, "-e", "world:advance(1)")
    if status ~= 0 then
      assert(status == 1 and errors:find("world.db", 1, true), errors)
      assert(not errors:find("traceback"), errors)
      assert(files.read(path) == damaged, "the damaged file was changed: " .. errors)
      reported = reported + 1
    end
  end
  assert(reported > 0, "no damage was noticed")
  local result = "%d reported and left untouched; %d opened"
  run.report(("%d damaged copies of world.db"):format(rounds), result, reported, rounds - reported)
end
