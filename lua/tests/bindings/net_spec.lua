local client = require("tests.support.client")
local core = require("rezmela.core")
local files = require("tests.support.files")
local lfs = require("lfs")
local uv = require("luv")

describe("the event loop", function()
  local net, port, events, on, opened

  local function keep(thing, ...)
    opened[#opened + 1] = assert(thing, ...)
    return thing
  end

  local function pump()
    net:wait(0)
    for kind, id, data in net.next, net do
      if on[kind] then
        on[kind](id, data)
      else
        events[#events + 1] = { kind, id, data }
      end
    end
  end

  -- Returns the id and data of the next event, which must be of this kind.
  local function expect(kind)
    local event = assert(client.await(function()
      return table.remove(events, 1)
    end))
    assert.equal(kind, event[1])
    return event[2], event[3]
  end

  local function listen(options)
    port = assert(net:listen(options or {}))
  end

  local function open_socket()
    local socket = keep(client.socket(port, "/"))
    return socket, (expect("open"))
  end

  local function certificate()
    local folder = files.scratch()
    local make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes"
      .. " -subj /CN=localhost -keyout key.pem -out cert.pem"
    assert.equal(0, keep(client.spawn({ "sh", "-c", make }, { cwd = folder })):wait())
    return { cert = folder .. "/cert.pem", key = folder .. "/key.pem" }
  end

  local function tls_peer()
    return keep(client.spawn { "openssl", "s_client", "-quiet", "-connect", "127.0.0.1:" .. port })
  end

  -- Like any other, it reads only while somebody waits for a message.
  local function open_tls_socket()
    local peer = tls_peer()
    local stream = peer.output
    stream.handle:read_stop()
    stream.eager = false
    function stream.write(_, bytes)
      return peer:write(bytes)
    end
    local socket = keep(client.upgrade(stream, port, "/"))
    return socket, (expect("open"))
  end

  local function answer_with_path(id, request)
    net:respond(id, 200, nil, request.path)
  end

  before_each(function()
    net, events, on, opened = core.net.new(), {}, {}, {}
    client.pump, client.host = pump, "127.0.0.1"
  end)

  after_each(function()
    client.pump, client.host = nil, "127.0.0.1"
    for _, thing in ipairs(opened) do
      thing:close()
    end
    net:close()
  end)

  describe("over HTTP", function()
    it("describes a request and sends its answer", function()
      listen()
      local seen
      function on.request(id, request)
        seen = request
        net:respond(id, 404, { ["Content-Type"] = "text/plain", Age = 3 }, "no such page")
      end
      local response = client.get(port, "/a/../caf%C3%A9?size=2&name=a%26b&flag", {
        Authorization = "Bearer abc",
        ["X-Forwarded-Proto"] = "https",
        ["X-Forwarded-For"] = "192.0.2.1",
      })
      assert.same({
        method = "GET",
        path = "/café",
        query = { size = "2", name = "a&b", flag = "" },
        address = "127.0.0.1",
        length = 0,
        headers = {
          host = "127.0.0.1:" .. port,
          connection = "close",
          authorization = "Bearer abc",
          ["x-forwarded-proto"] = "https",
          ["x-forwarded-for"] = "192.0.2.1",
        },
      }, seen)
      assert.same({
        status = 404,
        headers = { ["content-type"] = "text/plain", ["content-length"] = "12", age = "3" },
        body = "no such page",
      }, response)
    end)

    it("gives each request on a connection its own id, answered once", function()
      listen()
      local stream = keep(client.connect(port))
      stream:write("HEAD /one HTTP/1.1\r\n\r\n")
      local first = expect("request")
      assert.is_true(net:respond(first, 200, nil, "unsent"))
      assert.equal("6", client.read_response(stream, true).headers["content-length"])
      stream:write("GET /two HTTP/1.1\r\n\r\n")
      local second = expect("request")
      assert.is_false(net:respond(first, 200, nil, "late"))
      assert.is_true(net:respond(second, 200, nil, "two"))
      assert.equal("two", client.read_response(stream).body)
    end)

    it("answers requests that follow each other at once on one connection", function()
      listen()
      function on.request(id, request)
        net:respond(id, 200, nil, ("x"):rep(tonumber(request.query.size)))
      end
      local stream = keep(client.connect(port))
      for number = 1, 300 do
        local size = number % 100 == 50 and 20000000 or number
        stream:write(("GET /?size=%d HTTP/1.1\r\n\r\n"):format(size))
        assert.equal(size, #assert(client.read_response(stream)).body)
      end
      stream:write("GET /?size=20000000 HTTP/1.1\r\nconnection: close\r\n\r\n")
      assert.equal(20000000, #assert(client.read_response(stream)).body)
      assert.equal("", stream:read_all())
    end)

    it("carries large bodies both ways", function()
      listen()
      local body = ("0123456789abcde\0"):rep(700001)
      function on.request(id, request)
        assert(net:receive(id, request.length))
      end
      function on.body(id, bytes)
        net:respond(id, 200, nil, bytes)
      end
      assert.is_true(client.post(port, "/", nil, body).body == body)
      assert.equal("small", client.post(port, "/", nil, "small").body)
      assert.equal("", client.post(port, "/", nil, "").body)
      assert.equal("", client.request("POST", port, "/").body)
    end)

    it("never takes what follows a body for a part of it", function()
      listen()
      local stream, bodies = keep(client.connect(port)), {}
      function on.request(id)
        net:receive(id, 100)
      end
      function on.body(id, bytes)
        table.insert(bodies, bytes)
        net:respond(id, 204)
      end
      stream:write("POST / HTTP/1.1\r\ncontent-length: 2\r\n\r\nab\r\n")
      assert.is_string(stream:read_all(5))
      assert.same({ "ab" }, bodies)
    end)

    it("reads no body unasked, and a refusal still reaches the sender", function()
      listen()
      local stream = keep(client.connect(port))
      stream:write("POST / HTTP/1.1\r\ncontent-length: 30000000\r\n\r\n" .. ("x"):rep(30000000))
      local id = expect("request")
      for _ = 1, 1000 do
        pump()
        uv.run("nowait")
      end
      assert.is_true(stream.handle:get_write_queue_size() > 15000000)
      assert.same({ nil, "the body is larger than 1000 bytes" }, { net:receive(id, 1000) })
      net:respond(id, 413, nil, "too large")
      assert.equal("too large", client.read_response(stream).body)
      assert.equal("", stream:read_all())
      assert.same({}, events)
    end)

    it("refuses a body of unknown length", function()
      listen()
      assert.equal(411, client.post(port, "/", { ["transfer-encoding"] = "chunked" }).status)
      assert.equal(400, client.post(port, "/", { ["content-length"] = "-1" }).status)
      assert.same({}, events)
    end)

    it("goes on serving after malformed and pipelined requests", function()
      listen()
      on.request = answer_with_path
      local post = "POST / HTTP/1.1\r\ncontent-length: 2\r\n\r\nab"
      for _, bytes in ipairs {
        "\0\1\2\r\n\r\n",
        "GET /" .. ("a"):rep(20000) .. " HTTP/1.1\r\n\r\n",
        "GET / HTTP/1.1\r\nupgrade: h2c\r\nconnection: upgrade\r\n\r\n",
        "GET / HTTP/1.1\r\nupgrade: other\r\n\r\n",
        "GET / HTTP/1.1\r\n\r\n" .. post,
        post .. post,
      } do
        local stream = keep(client.connect(port))
        stream:write(bytes)
        assert.is_string(stream:read_all())
        assert.equal("/next", client.get(port, "/next").body)
      end
    end)

    it("does not let a header's value start another header", function()
      listen()
      keep(client.connect(port)):write("GET / HTTP/1.1\r\n\r\n")
      local id = expect("request")
      for _, headers in ipairs { { a = "b\r\nc: d" }, { a = "b\nc" }, { ["a: b"] = "c" } } do
        assert.error_matches(function()
          net:respond(id, 200, headers)
        end, "a header has a character")
      end
      assert.is_true(net:respond(id, 204))
    end)

    it("turns away connections past the limit until one leaves", function()
      listen { max_connections = 2 }
      on.request = answer_with_path
      local first = open_socket()
      open_socket()
      assert.same({ nil, "closed" }, { client.get(port, "/") })
      first:close()
      expect("close")
      assert.equal(200, client.get(port, "/").status)
    end)

    it("serves IPv6", function()
      port = net:listen { host = "::1" }
      if not port then pending("needs IPv6 on the loopback interface") end
      client.host = "::1"
      keep(client.socket(port, "/"))
      assert.equal("::1", select(2, expect("open")).address)
    end)

    it("says which port is taken", function()
      listen()
      local other = keep(core.net.new())
      assert.same(
        { nil, ("cannot listen on 127.0.0.1 port %d: address already in use"):format(port) },
        { other:listen { port = port } }
      )
    end)

    it("names a bad certificate, and serves TLS with a good one", function()
      local folder = files.scratch()
      local tls = { cert = folder .. "/cert.pem", key = folder .. "/key.pem" }
      assert.same({ nil, tls.cert .. ": No such file or directory" }, { net:listen(tls) })
      files.write(tls.cert, "nonsense")
      files.write(tls.key, "nonsense")
      assert.matches("not a PEM certificate", select(2, net:listen(tls)))

      listen(certificate())
      local body = ("secret "):rep(300000)
      function on.request(id)
        net:respond(id, 200, nil, body)
      end
      assert.is_nil(client.get(port, "/"))
      local peer = tls_peer()
      peer:write("GET / HTTP/1.1\r\nconnection: close\r\n\r\n")
      assert.is_true(client.read_response(peer.output).body == body)
    end)
  end)

  describe("over a WebSocket", function()
    it("passes whole messages both ways, in order", function()
      listen()
      local socket = keep(client.socket(port, "/socket", { Origin = "http://example.test" }))
      local id, request = expect("open")
      assert.same({ "/socket", "http://example.test" }, { request.path, request.headers.origin })
      function on.message(sender, text)
        net:send(sender, text)
      end
      local messages = { "", "héllo", ("é"):rep(300000), "last" }
      for _, text in ipairs(messages) do
        socket:send(text)
      end
      socket:send_frame(0x01, "in ")
      socket:send_frame(0x80, "pieces")
      for _, text in ipairs(messages) do
        assert.is_true(socket:receive() == text)
      end
      assert.equal("in pieces", socket:receive())
      socket:close()
      assert.equal(id, (expect("close")))
      assert.is_false(net:send(id, "late"))
    end)

    it("disconnects after what is queued, and hears no more", function()
      listen()
      local socket, id = open_socket()
      socket:send("unwanted")
      net:wait(math.huge)
      net:send(id, "goodbye")
      net:disconnect(id, 4001, ("é"):rep(100))
      assert.equal("goodbye", socket:receive())
      assert.same({ nil, "closed", 4001, ("é"):rep(61) }, { socket:receive() })
      assert.equal(id, (expect("close")))
    end)

    it("closes with 1009 on a message that is too large", function()
      listen { max_message = 10000 }
      local socket, id = open_socket()
      socket:send(("x"):rep(10000))
      assert.equal(10000, #select(2, expect("message")))
      socket:send(("x"):rep(10001))
      assert.same({ nil, "closed", 1009, "message too large" }, { socket:receive() })
      assert.same({ id, "message too large" }, { expect("close") })
    end)

    it("drops a client that stops reading, while another gets everything", function()
      listen { max_queue = 200000 }
      local _, stalled = open_socket()
      local socket, healthy = open_socket()
      local text = ("x"):rep(50000)
      while net:send(stalled, text) do
        assert.is_true(net:queued(stalled) < 260000)
        assert.is_true(net:send(healthy, text))
        assert.equal(50000, #socket:receive())
      end
      assert.same({ stalled, "too slow" }, { expect("close") })
    end)

    -- The server writes outside libwebsockets' callback, which its manual does not promise to work.
    for way, open in pairs { plain = open_socket, TLS = open_tls_socket } do
      local function listen_roomily()
        local options = way == "TLS" and certificate() or {}
        options.max_queue = 64 << 20
        listen(options)
      end

      it("loses and mixes nothing while a " .. way .. " socket fills, drains and closes", function()
        listen_roomily()
        local socket, id = open()
        local sizes, received = {}, 0
        local function text(number)
          return ("%-9d"):format(number):rep(sizes[number] // 9)
        end
        local function send(most)
          sizes[#sizes + 1] = math.random(most)
          assert.is_true(net:send(id, text(#sizes)))
          if math.random(10) == 1 then socket:send_frame(0x89, "ping") end
          net:wait(0)
        end
        local function receive()
          received = received + 1
          assert.is_true(socket:receive() == text(received))
        end
        local function fill(most)
          for _ = 1, 5000 do
            if net:queued(id) > 300000 then return end
            send(most)
          end
          error("what the socket did not take is hidden from the limit on the queue")
        end
        math.randomseed(20)
        for _, most in ipairs { 30000, 200000 } do
          fill(most)
          while received < #sizes do
            receive()
            if math.random(3) == 1 then send(most) end
          end
        end
        fill(30000)
        net:disconnect(id, 4000, "enough")
        while received < #sizes do
          receive()
        end
        assert.same({ nil, "closed", 4000, "enough" }, { socket:receive() })
        assert.equal(id, (expect("close")))
      end)

      it("ends a " .. way .. " socket that closes while it is being written to", function()
        listen_roomily()
        for _, politely in ipairs { true, false } do
          local socket, id = open()
          if politely then
            socket:send_frame(0x88, string.pack(">I2", 1000))
          else
            socket.stream:close()
          end
          assert(client.await(function()
            return not net:send(id, "more")
          end))
          assert.equal(id, (expect("close")))
        end
      end)
    end

    it("lets deferred messages end only a long wait, and keeps their order", function()
      listen()
      local socket, id = open_socket()
      net:defer("later", 0.05)
      socket:send("later 1")
      net:wait(math.huge)
      assert.same({ "message", id, "later 1" }, { net:next() })
      socket:send("later 2")
      socket:send("now")
      assert.same({ id, "later 2" }, { expect("message") })
      assert.same({ id, "now" }, { expect("message") })
    end)

    it("passes over a slow reader of moves, who then gets only the latest place", function()
      listen()
      local socket, id = open_socket()
      local world <close> = require("rezmela.testing").world { scripts = false }
      local visitors = getmetatable(world).engine.visitors
      local ana = visitors:join({ key = "a", name = "Ana", role = "visitor" }, { tell = tostring })
      local crowd = visitors.movement.crowd
      local reader, backlog = crowd:reader(ana, crowd:changes()), ("x"):rep(100000)
      net:send(id, backlog)
      local queued = net:queued(id)
      for x = 1, 100 do
        visitors.movement:move(ana, { pos = core.vec(x, 5, 30), heading = 10 })
        assert.is_false(reader:send(net, id, {}))
      end
      assert.equal(queued, net:queued(id))
      assert.is_true(socket:receive() == backlog)
      assert.is_true(reader:is_behind())
      assert.is_true(reader:send(net, id, { "1", "2" }))
      assert.is_false(reader:is_behind())
      local first, second, message = table.unpack(core.json.decode(socket:receive()))
      assert.same({ 1, 2 }, { first, second })
      assert.same({ { ana.id, 100, 5, 30, 10, 0 } }, require("tests.support.moves").unpack(message))
    end)

    it("pauses a flooding client and loses none of its messages", function()
      listen()
      local socket = open_socket()
      for number = 1, 5000 do
        socket:send(("%-99d"):format(number):rep(10))
      end
      for _ = 1, 2000 do
        net:wait(0)
        uv.run("nowait")
      end
      local count = 0
      function on.message(_, text)
        count = count + 1
        assert(tonumber(text:sub(1, 99)) == count)
      end
      pump()
      assert.is_true(count > 0 and count < 200)
      assert(client.await(function()
        return count == 5000
      end))
    end)
  end)

  it("drops silent and stalled clients, and keeps one that answers pings", function()
    listen { timeout = 1 }
    local idle, idle_id = open_socket()
    local _, dead = open_socket()
    local silent, halting, uploading =
      keep(client.connect(port)), keep(client.connect(port)), keep(client.connect(port))
    halting:write("GET / HTTP/1.1\r\nhost")
    uploading:write("POST / HTTP/1.1\r\ncontent-length: 10\r\n\r\nhalf")
    local upload = expect("request")
    assert(net:receive(upload, 10))
    function on.close(id)
      net:send(idle_id, "closed " .. id)
    end
    assert.equal("closed " .. upload, idle:receive())
    assert.equal("closed " .. dead, idle:receive())
    assert.is_true(idle.pings > 0)
    assert.equal("", silent:read_all())
    assert.is_string(halting:read_all())
  end)

  describe("over a local socket", function()
    it("admits only the owner, at a path of any length, and cleans up", function()
      local folder = files.scratch() .. "/" .. ("long"):rep(50)
      local path = folder .. "/console.sock"
      assert(lfs.mkdir(folder))
      assert.is_true(select(3, net:connect_local(path)))
      assert(net:serve_local(path))
      assert.equal("rw-------", lfs.attributes(path, "permissions"))

      local near = assert(net:connect_local(path))
      local far = expect("local_open")
      for _, bytes in ipairs { "", "a\0b", ("x"):rep(3000000) } do
        net:send(near, bytes)
        assert.is_true(select(2, expect("local_message")) == bytes)
      end
      net:send(far, "goodbye")
      net:disconnect(far)
      function on.close(id)
        if id == near then events[#events + 1] = { "ended" } end
      end
      assert.same({ near, "goodbye" }, { expect("local_message") })
      expect("ended")
      net:close()
      assert.is_nil(lfs.attributes(path))
    end)

    it("replaces a dead socket but not a live one", function()
      local path = files.scratch() .. "/console.sock"
      local code = "net = require('rezmela.core').net.new() print(net:serve_local(%q)) "
        .. "io.flush() io.read()"
      local env = { LUA_CPATH = package.cpath }
      local server = keep(client.spawn({ "lua5.4", "-e", code:format(path) }, { env = env }))
      assert.equal("true", server:read_line())
      assert.same({ nil, path .. ": another process is serving it" }, { net:serve_local(path) })
      server:close()
      assert.is_true(net:serve_local(path))
    end)
  end)

  it("reports changes in a folder, also one that was replaced, until unwatched", function()
    local folder, other = files.scratch(), files.scratch()
    assert.matches("no such file", select(2, net:watch(folder .. "/missing")))
    assert(net:watch(folder))
    assert(os.rename(folder, folder .. ".old"))
    expect("changed")
    assert(lfs.mkdir(folder))
    assert(net:watch(folder))
    files.write(folder .. "/door.lua", "return")
    assert.same({ folder, "door.lua" }, { expect("changed") })
    net:unwatch(folder)
    assert(net:watch(other, "world.db"))
    files.write(folder .. "/unseen.lua", "")
    files.write(other .. "/world.db-wal", "")
    files.write(other .. "/seen.lua", "")
    assert.same({ other, "seen.lua" }, { expect("changed") })
  end)

  it("wakes for a descriptor", function()
    local pipe = uv.pipe()
    assert(net:watch_fd(pipe.read))
    uv.fs_write(pipe.write, "!")
    net:wait(math.huge)
    assert.same({ "readable", pipe.read }, { net:next() })
    net:unwatch_fd(pipe.read)
    net:wait(0.001)
    assert.is_nil(net:next())
    uv.fs_close(pipe.read)
    uv.fs_close(pipe.write)
    assert.matches("bad file descriptor", select(2, net:watch_fd(-1)))
  end)

  it("turns signals into events", function()
    net:catch_signals()
    for _, name in ipairs { "TERM", "INT", "HUP" } do
      uv.kill(uv.os_getpid(), "sig" .. name:lower())
      assert.equal(name, (expect("signal")))
    end
  end)
end)
