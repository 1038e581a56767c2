local Frame = require("rezmela.world.frame")
local core = require("rezmela.core")
local testing = require("rezmela.testing")

describe("a frame", function()
  local world, engine

  local function open(files)
    world = testing.world { scripts = false, files = files }
    engine = getmetatable(world).engine
  end

  after_each(function()
    world:close()
  end)

  it("calls a subsystem that has joined, in order, and lets an idle world sleep", function()
    open()
    local calls, wanted, subsystem = {}, true, {}
    for name in ("poll tick settle stage committed"):gmatch("%S+") do
      subsystem[name] = function()
        calls[#calls + 1] = calls[#calls] ~= name and name or nil
      end
    end
    function subsystem.pending()
      return wanted
    end
    engine.frame:join(subsystem)
    world:advance(Frame.TICK)
    local untimed = "poll settle stage committed "
    assert.equal(untimed .. "poll tick settle stage committed", table.concat(calls, " "))
    local before, time = engine.frame.count, engine.runtime:now()
    world:advance(1)
    assert.equal(21, engine.frame.count - before)
    wanted = false
    world:advance(3600)
    assert.equal(23, engine.frame.count - before)
    assert.equal(time + 3601, engine.runtime:now())
  end)

  for name, script in pairs {
    moves = "function go() self.pos = vec(50, 50 + state.n % 2, 21) end on.moved = on.message",
    journeys = [[function go() self:travel { to = vec(50, 50, 21) } self:halt() end
      function on.arrive() self:send() end]],
    events = [[function go() world.water = state.n % 2 end
      function on.environment() self:send() end]],
  } do
    it("answers although " .. name .. " set each other off without end", function()
      open {
        ["scripts/loop.lua"] = [[local go
          function on.message() state.n = (state.n or 0) + 1 go() end
          function on.start() world:subscribe("environment") self:send() end
        ]] .. script,
      }
      local answerable
      engine.frame:join {
        committed = function(_, settled)
          answerable = settled
        end,
      }
      local item = assert(world:create { pos = world.start, scripts = { "loop" } })
      world:advance(0)
      assert.is_false(answerable)
      world:advance(1)
      for _ = 1, 10 do
        local before = item.state.n
        world:advance(Frame.TICK)
        assert.same({ true, true }, { answerable, item.state.n > before })
      end
    end)
  end

  -- The budget is so small that any handler spends it. No more than that depends on the clock.
  describe("on the wall clock, spreads over frames", function()
    local COUNT = 100
    local causes = {
      environment = function()
        world.water = 3
      end,
      join = function()
        local nobody = { tell = function() end }
        engine.visitors:join({ key = "key", name = "Ana", role = "visitor" }, nobody)
      end,
    }
    causes.enter = causes.join

    for event, cause in pairs(causes) do
      it("the handlers of on." .. event .. ", and answers only after the last", function()
        open {
          ["library/Slow/script.lua"] = ([[
            function on.start() world:subscribe("join", "environment") self:watch_area(100) end
            function on.%s() print("heard") end]]):format(event),
        }
        for _ = 1, COUNT do
          world:rez("Slow", { pos = world.start })
        end
        local time, most, heard, early = core.system.now(), 0, 0, false
        engine.runtime.budget.seconds = 1e-9
        engine.frame:follow {
          realtime = true,
          now = function()
            return time
          end,
          sleep_until = function(later)
            time = math.max(time, later)
          end,
        }
        engine.frame:join {
          committed = function(_, settled)
            most, heard = math.max(most, #world.logged - heard), #world.logged
            early = early or settled and heard > 0 and heard < COUNT
          end,
        }
        cause()
        for _ = 1, 4 * COUNT do
          engine.frame:run(time + Frame.TICK)
        end
        assert.same({ COUNT, true, false }, { heard, most < 10, early })
      end)
    end
  end)
end)
