---What leaders see of the objectives: their list and form, and the scores.
local lines = require("objectives.lines")
local points = require("points")
local progress = require("objectives.progress")
local roles = require("roles")

local tab = {}

local BY = { each = "Each person", team = "Each team", all = "Everybody together" }
local MOST_SCORES = 100
local ABOUT = 'A rule counts towards it, with "Complete an objective".'

---@param item rezmela.Item
function tab.build(item)
  item:set { Title = "Objectives", Icon = "target", Scroll = true, Hidden = false }
  local list = { name = "objectives", able = "Grid", Look = "list", Text = "Objectives" }
  list.Actions = { { action = "delete", text = "Delete", icon = "trash" } }
  list.Placeholder = "Objectives show on the trainees' screens during a run, with their score."
  for _, part in ipairs {
    { name = "add objective", able = "Button", Text = "Add objective", Icon = "plus" },
    list,
    { name = "scores", able = "Label", Icon = "users" },
  } do
    assert(item:add_part(part))
  end
end

local function terms(objective)
  local words = { BY[objective.by] .. (objective.team and " of " .. objective.team or "") }
  words[#words + 1] = objective.times > 1 and objective.times .. " times" or nil
  words[#words + 1] = objective.points ~= 0 and points(objective.points) or nil
  return table.concat(words, ", ")
end

---@return string words
---@return boolean met By all who have it.
local function standing(layer, objective, trainees)
  if objective.by == "all" then
    local count = progress.count(layer, objective)
    return ("%d of %d"):format(count, objective.times), count == objective.times
  end
  local seen, parties, met = {}, 0, 0
  for _, person in ipairs(trainees) do
    local party = progress.party(objective, person)
    if progress.concerns(objective, person) and not seen[party] then
      seen[party], parties = true, parties + 1
      met = met + (progress.count(layer, objective, person) == objective.times and 1 or 0)
    end
  end
  return ("done by %d of %d"):format(met, parties), met > 0 and met == parties
end

---Names in lists by score, since in a crowd only the first few lists need sorting.
---@alias rezmela.Ranking table<number, string[]>

---@param ranking rezmela.Ranking
local function rank(ranking, name, score)
  ranking[score] = ranking[score] or {}
  table.insert(ranking[score], name)
end

---@param texts string[]
---@param ranking rezmela.Ranking
---@param pattern string Of a line, with a name and its points.
local function add_best(texts, ranking, pattern)
  local rising = {}
  for score in pairs(ranking) do
    rising[#rising + 1] = score
  end
  table.sort(rising)
  for at = #rising, 1, -1 do
    table.sort(ranking[rising[at]])
    for _, name in ipairs(ranking[rising[at]]) do
      if #texts == MOST_SCORES then return end
      texts[#texts + 1] = pattern:format(name, points(rising[at]))
    end
  end
end

---Teams and then people, the best first.
local function scores(trainees)
  local teams, people, seen, texts = {}, {}, {}, {}
  for _, person in ipairs(trainees) do
    rank(people, person.name, world:score(person))
    local team = person.team and world:comparable(person.team)
    if team and not seen[team] then
      seen[team] = true
      rank(teams, person.team, world:score { team = team })
    end
  end
  add_best(texts, teams, "%s (team): %s")
  add_best(texts, people, "%s: %s")
  return table.concat(texts, "\n")
end

---@param item rezmela.Item
---@param layer string
---@param list rezmela.Objective[]
function tab.show(item, layer, list)
  local cells, trainees, going = {}, {}, world.run.id
  for _, visitor in ipairs(going and world:visitors() or {}) do
    if not roles.leads(visitor) then trainees[#trainees + 1] = visitor end
  end
  for index, objective in ipairs(list) do
    local cell = { id = table.concat(objective.fields, "|"), text = objective.text }
    cell.detail, cell.icon = objective.problem or terms(objective), objective.problem and "warning"
    if going and not objective.problem then
      local words, met = standing(layer, objective, trainees)
      cell.detail, cell.icon = cell.detail .. ": " .. words, met and "check" or nil
    end
    cells[index] = cell
  end
  item:part("objectives"):set("Cells", cells)
  item:part("scores"):set { Text = scores(trainees), Hidden = not trainees[1] }
end

local function fields_for(old)
  local sound = old and not old.problem and old or { by = "each", times = 1, points = 0 }
  local most = lines.MAX_POINTS
  return {
    { name = "text", label = "What is to be done", value = old and old.text, max = lines.MAX_TEXT },
    {
      name = "by",
      label = "By whom",
      type = "choice",
      choices = { BY.each, BY.team, BY.all },
      value = BY[sound.by],
    },
    {
      name = "times",
      label = "How many times",
      type = "number",
      value = sound.times,
      min = 1,
      max = lines.MAX_TIMES,
    },
    {
      name = "points",
      label = "Points once it is done",
      type = "number",
      value = sound.points,
      min = -most,
      max = most,
    },
    { name = "team", label = "Only for this team, if any", value = old and old.team, max = 64 },
  }
end

---Asks for an objective until it is sound, keeping what was typed.
---@param builder rezmela.Visitor
---@param old? rezmela.Objective
---@param accept fun(objective: table) It has no id.
---@param fields? rezmela.Field[]
function tab.ask(builder, old, accept, fields)
  fields = fields or fields_for(old)
  local question =
    { title = "Objective", text = ABOUT, fields = fields, buttons = { "OK", "Cancel" } }
  builder:ask(question, function(reply)
    if not (reply and reply.button == "OK") then return end
    local values = reply.values
    for _, field in ipairs(fields) do
      field.value = values[field.name]
    end
    fields[1].problem = not values.text:find("%S") and "Say what is to be done." or nil
    fields[3].problem = not math.tointeger(values.times) and "Give a whole number." or nil
    if fields[1].problem or fields[3].problem then return tab.ask(builder, old, accept, fields) end
    for by, words in pairs(BY) do
      if values.by == words then values.by = by end
    end
    accept(values)
  end)
end

return tab
