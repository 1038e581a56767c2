local SIZES = { Small = 0.6, Medium = 1, Large = 2, Huge = 4 }

function on.start()
  local picture = self.settings.picture
  self:part("board"):set("Size", vec(1, 1, 1) * SIZES[self.settings.size])
  self:part("picture"):set("Image", picture ~= "" and picture or nil)
  -- The text shows while there is no picture, as when an address's host is not allowed.
  local address = self.extra[2] or ""
  self:part("picture"):set("Text", not address:find("^image:") and address:sub(1, 500) or nil)
end

on.settings = on.start
