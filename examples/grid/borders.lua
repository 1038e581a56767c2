-- For the console. Eases the land to one height along the edges, so that neighbours meet evenly.
local HEIGHT, WIDTH = 22, 48 -- Metres.
local width, depth = world.terrain:size()

for y = 0, depth - 1 do
  for x = 0, width - 1 do
    local inland = math.min(x, y, width - 1 - x, depth - 1 - y) / WIDTH
    if inland < 1 then
      local kept = inland * inland * (3 - 2 * inland)
      world.terrain:set(x, y, HEIGHT + (world.terrain:height(x, y) - HEIGHT) * kept)
    end
  end
end
