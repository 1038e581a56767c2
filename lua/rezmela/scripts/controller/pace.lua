local STRIDE = 256

---For a long loop inside a spawn: now and then, lets the world have its next frame.
---@param count integer How many steps the loop has taken.
return function(count)
  if count % STRIDE == 0 and world:busy() then timer.wait(0) end
end
