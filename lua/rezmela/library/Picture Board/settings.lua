-- In this order a scene file has them as `size name^URL`.
return {
  {
    name = "size",
    label = "Size",
    type = "choice",
    default = "Medium",
    choices = { "Small", "Medium", "Large", "Huge" },
  },
  { name = "picture", label = "Picture", type = "image" },
}
