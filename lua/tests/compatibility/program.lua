-- A Lua program as version 0.1 allows it. Usage: lua5.4 program.lua WORLD
local rezmela = require("rezmela")
local vec = rezmela.vec

local world = assert(rezmela.open(arg[1]))
local board = world:require("board")

local pile =
  assert(world:rez("Rock Pile", { pos = vec(150, 20, 21), rot = vec(0, 0, 90), param = 7 }))
assert(pile:set("Pos", "160,20,21") and pile:send("hello", 1) and world:advance(1))
print(pile:get("_State"), #world:items { name = "Rock", near = pile.pos, radius = 10 })
assert(pile:remove())

local revision, blob = world.terrain:to_blob("regular2D")
assert(world.terrain:fill(5) and world.terrain:from_blob(revision, blob))
print(
  ("%d %d %.2f"):format(select(1, world.terrain:size()), revision, world.terrain:height(410, 110))
)

local names, cell_x, cell_z = {}, world.property:cell_of(vec(20, 30, 21))
local watcher = world.property:watch {
  cell_object = function(item)
    names[item.name] = true
  end,
}
local complete, sequence
repeat
  complete, sequence =
    watcher:query(world.property:sector_of(cell_x), world.property:sector_of(cell_z), sequence)
until complete
print(cell_x, cell_z, names.Keeper, #sequence)

local token = world.auth:issue { role = "visitor", name = "Bo", ttl = 3600 }
print(world.auth:verify(token).name, world.auth:revoke(token), (world.auth:verify(token)))

assert(board:clear())
local tree = assert(board:place("Oak Tree", vec(10, 20, 21), vec(0, 0, 90)))
assert(board:move(tree.id, vec(11, 21, 21)) and board:rotate(tree.id, vec(0, 0, 45)))
assert(board:save("Tree") and board:remove(tree.id) and board:undo() and board:redo())
assert(board:load("Tree"))
local object = board:objects()[1]
print(("%s %g %g %.0f"):format(object.name, object.pos.x, object.pos.y, object.rot.z))
print(world.grid:regions()[1].name, (world:close()))
