function on.start()
  self:part("cloth"):set("Color", self.settings.color)
  self:set("Label", self.settings.label)
end

on.settings = on.start
