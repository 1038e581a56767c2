function on.start()
  self:part("face"):set { Text = self.settings.text, TextColor = self.settings.ink }
end

on.settings = on.start
