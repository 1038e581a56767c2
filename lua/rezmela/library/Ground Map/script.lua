-- Lays an image over the land. No map is fetched: a place with no image is named in a label.
local NO_IMAGE = "No image yet of %s, %s (zoom %s, %s)"

function on.start()
  local map = self.settings
  local drape = map.image ~= "" and { image = map.image, width = map.width, depth = map.depth }
  local place = map.latitude ~= ""
    and NO_IMAGE:format(map.latitude, map.longitude, map.zoom, map.kind)
  self:set("Drape", drape or nil)
  self:set("Label", not drape and place or nil)
end

on.settings = on.start
