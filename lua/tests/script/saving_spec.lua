local Stage = require("tests.support.stage")

local COUNTER = "heartbeat.listen() function on.heartbeat(count) state.count = count end"

describe("saving state", function()
  local stage, runtime
  before_each(function()
    stage = Stage.new()
    runtime = stage.runtime
  end)

  it("keeps every script within five seconds, a few at a time", function()
    local source, most = stage:compile(COUNTER), 0
    for _ = 1, 1000 do
      stage:rez(source)
    end
    for frame = 1, 300 do
      local before = stage.writes
      stage:advance(0.05)
      most = math.max(most, stage.writes - before)
      for id = 1, frame >= 100 and 1000 or 0, 37 do
        assert.is_true((stage:saved(stage.items[id]).count or 0) >= frame // 2 - 50)
      end
    end
    assert.equal(44, most)
  end)

  it("wakes an idle world for it, and writes nothing that has not changed", function()
    local item, script = stage:rez("state.n = 1 function on.touch() end")
    runtime:skip(runtime:idle_for())
    runtime:save(stage)
    assert.same({ n = 1 }, stage:saved(item))
    assert.is_true(runtime:now() < 5)
    runtime:call(script, "touch")
    runtime:save(stage, true)
    assert.equal(1, stage.writes)
    assert.equal(math.huge, runtime:idle_for())
  end)

  it("saves at once whatever a request reached, by however many messages", function()
    local relay = stage:compile([[function on.message(_, to, ...)
      state.got = true
      if to then to:send(...) end
    end]])
    local first, second, bystander = stage:rez(relay), stage:rez(relay), (stage:rez(relay))
    bystander:send()
    runtime:set_urgent(true)
    first:send(second)
    assert.is_true(runtime:urgent_pending())
    runtime:drain()
    runtime:save(stage)
    assert.is_false(runtime:urgent_pending())
    assert.same({ got = true }, stage:saved(second))
    assert.is_nil(stage:saved(bystander))
  end)

  it("does not let an endless exchange hold up a request", function()
    local item = stage:rez("function on.message() self:send() end")
    runtime:set_urgent(true)
    item:send()
    runtime:drain()
    assert.is_false(runtime:urgent_pending())
  end)

  it("leaves out transient and removed items", function()
    runtime:keep(runtime:attach(stage:item({}, true), stage:compile("state.n = 1")))
    local removed, script = stage:rez("state.n = 1")
    runtime:keep(script)
    runtime:retire(removed)
    runtime:drain()
    runtime:save(stage, true)
    assert.equal(0, stage.writes)
  end)

  it("names the field it cannot save, once, and keeps the last good state", function()
    local item, script = stage:rez("state.n = 1")
    local function try(code)
      assert(runtime:evaluate(script, code))
      runtime:save(stage, true)
      return stage:saved(item)
    end
    assert.same({ n = 1 }, try(""))
    assert.same({ n = 1 }, try("state.n, state.doors = 2, { { open = print } }"))
    assert.same({ n = 1 }, try("state.n = 3"))
    assert.same({
      "door.lua: cannot save item 1: state.doors[1].open is a function; "
        .. "the last good state stays saved",
    }, stage.log)
    assert.same({ n = 3 }, try("state.doors = nil"))
    assert.same({ n = 3 }, try("state.text = ('x'):rep(2000000)"))
    assert.matches("state.text takes the size past the limit of 1048576 bytes", stage.log[2])
    assert.same({ n = 4 }, try("state = { n = 4 }"))
    assert.same({ n = 4 }, try("state = nil"))
    assert.matches("state is a nil value", stage.log[3])
  end)

  it("tries again after the store has failed", function()
    local item = stage:rez("state.n = 1")
    assert.has_error(function()
      runtime:save({ put_item = error }, true)
    end)
    runtime:save(stage, true)
    assert.same({ n = 1 }, stage:saved(item))
  end)

  it("brings items back as themselves, or as gone", function()
    local kept, lost = stage:item(), stage:item()
    local bytes = runtime:pack { kept, lost, [lost] = true }
    stage.items[2] = nil
    local state = runtime:unpack(bytes)
    assert.equal(kept, state[1])
    assert.is_true(state[state[2]])
    assert.same({ nil, "message not sent: item 2 is gone" }, { state[2]:send() })
  end)
end)
