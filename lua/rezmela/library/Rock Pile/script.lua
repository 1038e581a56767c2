-- Rings itself with rocks that are not on the board, and clears them away when it is deleted.
local DELEGATE_DELETION, DELETE = -7044001, -7044002
local ROCKS, RADIUS = 5, 2.1

-- Where a rock lies: as far above the land as the pile is, and never over the region's edge.
local function place_of(index)
  local land = world.terrain
  local width, depth = land:size()
  local offset = vec(RADIUS * self.scale, 0, 0):rotated(vec(0, 0, self.rot.z + index * 360 / ROCKS))
  local x = math.min(math.max(self.pos.x + offset.x, 0), width - 1)
  local y = math.min(math.max(self.pos.y + offset.y, 0), depth - 1)
  return vec(x, y, self.pos.z - land:height(self.pos.x, self.pos.y) + land:height(x, y))
end

local function scale_of(index)
  return self.scale * (0.7 + index % 3 * 0.2)
end

function on.rez()
  state.rocks = {}
  for index = 1, ROCKS do
    local where = { pos = place_of(index), rot = vec(0, 0, index * 100), scale = scale_of(index) }
    state.rocks[index] = assert(world:rez("Rock", where))
  end
end

function on.start()
  self:link_message(DELEGATE_DELETION, "", "")
end

function on.moved()
  for index, rock in ipairs(state.rocks) do
    if rock.exists then
      rock.pos, rock.scale = place_of(index), scale_of(index)
    end
  end
end

function on.link_message(_, number)
  if number ~= DELETE then return end
  for _, rock in ipairs(state.rocks) do
    if rock.exists then rock:remove() end
  end
  self:remove()
end
