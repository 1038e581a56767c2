---@meta

---@class rezmela.core
---@field net { new: fun(): rezmela.Net }

---@class rezmela.ListenOptions
---@field host? string A name or an IPv4 or IPv6 address; 127.0.0.1 by default.
---@field port? integer 0, the default, picks a free one.
---@field cert? string Path of a PEM certificate chain.
---@field key? string Path of its private key.
---@field max_message? integer Bytes in one WebSocket message; 1 MiB by default.
---@field max_queue? integer Bytes that may wait for one client; 8 MiB by default.
---@field max_connections? integer 1,000 by default.
---@field timeout? integer Seconds that a client may stall, and between pings; 20 by default.

---@class rezmela.HttpRequest
---@field method string
---@field path string Decoded, and without dot segments.
---@field query table<string, string> Decoded.
---@field headers table<string, string> The standard and X-Forwarded ones, named in lower case.
---@field address string The client's.
---@field length integer Of the body, in bytes.

---The event loop. Ids name requests and connections, and are never reused.
---@class rezmela.Net
local Net = {}

---@param options rezmela.ListenOptions
---@return integer? port
---@return string? message
function Net:listen(options) end

---Sends what is waiting, and runs the loop until an event is queued or the time is up.
---@param seconds number 0 polls; `math.huge` is allowed.
function Net:wait(seconds) end

---From now on a WebSocket message that begins so does not end a wait that will soon end anyway.
---@param prefix string Of under 32 bytes.
---@param seconds number What counts as soon.
function Net:defer(prefix, seconds) end

---Takes the oldest event: `for kind, id, data in net.next, net do`.
---
---| kind | id | data |
---|---|---|
---| "request", "open" | id | a `rezmela.HttpRequest` |
---| "body", "piece", "message", "local_message" | id | bytes |
---| "local_open" | id | |
---| "close" | id of a connection, or of an unanswered request | the reason |
---| "changed" | folder | name of the entry |
---| "signal" | "TERM", "INT" or "HUP" | |
---| "readable" | descriptor | |
---@return string? kind
---@return any id
---@return any data
function Net:next() end

---Asks for a request's body. After a refusal the request still needs its answer.
---@param id integer
---@param limit integer Bytes.
---@param in_pieces? boolean Whether all but its end comes first, as "piece" events.
---@return true? ok
---@return string? message
function Net:receive(id, limit, in_pieces) end

---Answers a request, adding Content-Length. Raises if a header holds a control character.
---@param id integer
---@param status integer
---@param headers? table<string, string|integer>
---@param body? string Left out for HEAD.
---@return boolean sent False if the request is gone.
function Net:respond(id, status, headers, body) end

---@param id integer
---@param data string UTF-8, unless `binary` or the connection is local.
---@param binary? boolean
---@return boolean queued False if the connection is gone, or is dropped for being too far behind.
function Net:send(id, data, binary) end

---Sends JSON texts as one array, and empties the list.
---@param id integer
---@param texts string[]
---@return boolean queued
function Net:send_array(id, texts) end

---@param id integer
---@return integer bytes
function Net:queued(id) end

---Closes after what is queued. Its messages not yet taken are discarded, and "close" follows.
---@param id integer
---@param code? integer 1000 by default.
---@param reason? string
function Net:disconnect(id, code, reason) end

---Serves a Unix socket that only its owner may use.
---@param path string
---@return true? ok
---@return string? message
function Net:serve_local(path) end

---@param path string
---@return integer? id
---@return string? message
---@return boolean? unserved Whether the only trouble is that nobody serves the path.
function Net:connect_local(path) end

---Sends SIGUSR1 to the process at the other end of a local connection.
---@param id integer
function Net:signal_peer(id) end

---@return integer descriptor Readable when `wait` has work, as of its last call.
function Net:descriptor() end

---Watches one folder, without those in it. Call it again after the folder has been replaced.
---@param folder string
---@param ignored? string How the names begin whose changes are not reported.
---@return true? ok
---@return string? message
function Net:watch(folder, ignored) end

---@param folder string
function Net:unwatch(folder) end

---Reports "readable" for as long as the descriptor has something to read.
---@param descriptor integer
---@return true? ok
---@return string? message
function Net:watch_fd(descriptor) end

---@param descriptor integer
function Net:unwatch_fd(descriptor) end

function Net:catch_signals() end

---Lets those signals end the process again.
function Net:release_signals() end

function Net:close() end
