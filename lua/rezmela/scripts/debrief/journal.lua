---The record, in pages of the store. Steps have a book of their own, so that walking about never
---pushes out an answer. When a book is full, its oldest page goes.
local journal = {}

local MAX_PAGES, PAGE_ENTRIES, PAGE_BYTES = 500, 100, 16384
local BOOKS = { "events", "steps" }

---@class rezmela.DebriefEntry
---@field serial integer Orders the entries of both books.
---@field time integer Unix seconds.
---@field elapsed? integer Seconds since the timeline was last started.
---@field kind string
---@field key? string
---@field name? string
---@field team? string
---@field pos? rezmela.Vec Where the person was.
---@field object? string
---@field text? string

local function page_name(book, number)
  return ("%s/%d"):format(book, number)
end

local function span(book)
  return store:get(book) or { first = 1, last = 1, bytes = 0 }
end

---The serial of the last entry.
---@return integer
function journal.serial()
  return store:get("serial") or 0
end

---@param book "events"|"steps"
---@param entries rezmela.DebriefEntry[] Each gets its serial here.
function journal.add(book, entries)
  if not entries[1] then return end
  local pages, serial = span(book), journal.serial()
  local page = store:get(page_name(book, pages.last)) or {}
  for _, entry in ipairs(entries) do
    if #page >= PAGE_ENTRIES or pages.bytes >= PAGE_BYTES then
      store:set(page_name(book, pages.last), page)
      page, pages.last, pages.bytes = {}, pages.last + 1, 0
    end
    if pages.last - pages.first >= MAX_PAGES then
      store:set(page_name(book, pages.first), nil)
      pages.first = pages.first + 1
    end
    serial = serial + 1
    entry.serial, page[#page + 1], pages.bytes = serial, entry, pages.bytes + #(entry.text or "")
  end
  store:set(page_name(book, pages.last), page)
  store:set(book, pages)
  store:set("serial", serial)
end

---Newest first.
local function read_book(book, within)
  local found, pages = {}, span(book)
  for number = pages.last, pages.first, -1 do
    local page = store:get(page_name(book, number)) or {}
    for index = #page, 1, -1 do
      if not within(page[index]) then return found end
      found[#found + 1] = page[index]
    end
    if world:busy() then timer.wait(0) end
  end
  return found
end

---Call it inside a spawn.
---@param within fun(entry: rezmela.DebriefEntry): boolean Reading goes back until this is false.
---@return rezmela.DebriefEntry[] entries Oldest first.
function journal.read(within)
  local events, steps, merged = read_book("events", within), read_book("steps", within), {}
  while events[1] or steps[1] do
    local step_first = not events[1] or steps[1] and steps[#steps].serial < events[#events].serial
    merged[#merged + 1] = table.remove(step_first and steps or events)
  end
  return merged
end

function journal.erase()
  for _, book in ipairs(BOOKS) do
    local pages = span(book)
    for number = pages.first, pages.last do
      store:set(page_name(book, number), nil)
    end
    store:set(book, nil)
  end
end

return journal
