---Gives the command a file that is just past each stated limit, with little memory and time.
local archives = require("tests.support.archives")
local client = require("tests.support.client")
local files = require("tests.support.files")
local served = require("tests.support.served")

local MEBIBYTES, SECONDS = 512, 20
local ROCK = "Rock|<1,1,1>|<0,0,0>\n"

local function oar_with(xml)
  return function()
    return files.read(archives.farm { "objects/1.xml", xml() })
  end
end

local function repeated(head, piece, count, tail)
  return function()
    return head .. piece:rep(count) .. (tail or ""):rep(count)
  end
end

local function many_members()
  local members = {}
  for index = 1, 5001 do
    members[index] = { "images/" .. index, "" }
  end
  return archives.pack(members)
end

local function wide_png()
  local writer <close> = require("rezmela.png").writer(16386, 2, 8, "Title", "")
  return writer:write(("\0"):rep(2 * 16386))
end

local function model(text)
  return repeated(text, "", 0)
end

---A file outside the world is imported, and one inside it is checked. Each has a size or a
---function that gives its bytes, and then words that the refusal must hold.
local CASES = {
  { "Regions.ini", (1 << 20) + 1, "limit" },
  { "controller.ini", (256 << 10) + 1, "limit" },
  { "library/Objects.txt", (4 << 20) + 1, "limit" },
  { "library/Rock/config.ini", (256 << 10) + 1, "limit" },
  { "library/Rock/script.lua", (1 << 20) + 1, "limit" },
  { "library/Big/model.lua", (256 << 10) + 1, "limit" },
  { "library/Big/model.lua", model("while true do end"), "4000000 steps" },
  { "library/Big/model.lua", model('local s = "x" while true do s = s .. s end'), "memory" },
  { "library/Big/model.lua", model("return row { count = 1001, box { size = 1 } }"), "1000" },
  { "../a.glb", (32 << 20) + 1, "limit" },
  { "../a.rmsf", (128 << 20) + 1, "limit" },
  { "../a.rmsf", repeated("RMSF,1\n", "x", (64 << 10) + 1), "limit" },
  { "../a.rmsf", repeated("RMSF,1\n", "!a\n", 100001), "100000" },
  { "../a.rmsf", repeated("RMSF,1\n", ROCK, 500001), "500000", slow = true },
  { "../a.propdump", (64 << 20) + 1, "limit" },
  {
    "../a.propdump",
    repeated("propdump version 2\n", "1 1 0 0 0 0 1 0 0 a\n", 100001),
    "100000",
    slow = true,
  },
  { "../a.r32", (1 << 30) + 1, "limit" },
  { "../a.png", wide_png, "16385" },
  { "../a.oar", oar_with(repeated("", " ", (16 << 20) + 1)), "limit" },
  { "../a.oar", oar_with(repeated("", "<a>", 65, "</a>")), "deep" },
  { "../a.oar", oar_with(repeated("<a>", "<b/>", 500000)), "elements" },
  { "../a.rmscene", many_members, "limit" },
}

local function write(path, content)
  files.write(path, type(content) == "function" and content() or "")
  if type(content) == "function" then return end
  local file <close> = assert(io.open(path, "r+b"))
  assert(file:seek("set", content - 1) and file:write("\n")) -- The hole takes no room.
end

---@param run soak.Run
return function(run)
  local count = 0
  for _, case in ipairs(CASES) do
    if not (run.short and case.slow) then
      local folder, name, content, words = served.world({}, true), table.unpack(case)
      local path, imported = folder .. "/" .. name, name:find("^%.%./")
      write(path, content)
      local capped = ('ulimit -d %d && ulimit -t %d && exec "$@" 2>&1'):format(
        MEBIBYTES << 10,
        SECONDS
      )
      local argv =
        { "sh", "-c", capped, "sh", served.COMMAND, imported and "import" or "check", folder }
      argv[#argv + 1] = imported and path or nil
      local process <close> = client.spawn(argv)
      local said, status = process:read_all(300), process:wait(300)
      local clear = said:find(name:match("[^/]*$"), 1, true) and said:find(words, 1, true)
      assert(status == 1 and clear, ("%s: status %s: %s"):format(name, status, said:sub(1, 500)))
      os.remove(path)
      count = count + 1
    end
  end
  local result = "Each refused by name within %d MiB and %d s of the processor"
  run.report(("%d files just past a limit"):format(count), result, MEBIBYTES, SECONDS)
end
