local container = require("rezmela.formats.glb.container")
local files = require("tests.support.files")
local glb = require("rezmela.formats.glb")
local model = require("rezmela.formats.model")

local function cube(size)
  local text = ('return box { name = "cube", size = %s, glow = true }'):format(size or 2)
  return model.to_glb(assert(model.parse(text, "model.lua")))
end

local function edited(edit)
  local document, binary = container.unpack(cube())
  return container.pack(document, edit(document, binary) or binary)
end

local function inspect(bytes)
  return assert(glb.inspect(bytes, "a.glb"))
end

local function refusal(bytes)
  local info, message = glb.inspect(bytes, "a.glb")
  assert.is_nil(info)
  return message
end

describe("a model from another tool", function()
  -- Each box is in the file's own axes, with y up.
  for name, box in pairs {
    ["building-external-texture"] = { -0.5, 0, -0.5, 0.5, 0.95, 0.5, warnings = 1 },
    ["chair-tiny"] = { -0.000374, 0, -0.000375, 0.000376, 0.00123, 0.000375, scale = 1000 },
    ["character"] = { -0.6, 0, -0.324, 0.6, 1.1, 0.311 },
    ["chest-draco"] = { -0.85, 0, -0.7, 0.85, 1.3, 0.746 },
    ["fox"] = { -12.6, -0.122, -88.1, 12.6, 78.9, 66.6, scale = 0.01 },
    ["morph-cube"] = { -1, -1, -1, 1, 1, 1 },
    ["table-meshopt"] = { -1, 0, -1, 1, 1, 1 },
    ["wall-doorway"] = { -2, 0, -0.5, 2, 4, 0.5 },
  } do
    it("is measured as a viewer would show it, and can be scaled: " .. name, function()
      local bytes = files.read(files.shared("data/gltf/" .. name .. ".glb"))
      local info, doubled = inspect(bytes), inspect(assert(glb.scaled(bytes, 2)))
      local min, max = { box[1], -box[6], box[2] }, { box[4], -box[3], box[5] }
      for axis = 1, 3 do
        assert.near(min[axis], info.bounds.min[axis], box[5] / 250)
        assert.near(max[axis], info.bounds.max[axis], box[5] / 250)
        assert.near(2 * max[axis], doubled.bounds.max[axis], box[5] / 125)
      end
      assert.equal(box.scale, info.suggested_scale)
      assert.equal(box.warnings or box.scale and 1 or 0, #info.warnings)
      assert.same(info.parts, doubled.parts)
    end)
  end

  it("tells its clips and its named parts", function()
    local info = inspect(files.read(files.shared("data/gltf/character.glb")))
    assert.same({ "static", "idle", "walk", "jump" }, info.clips)
    assert.same({ "character", "root", "leg-left" }, { table.unpack(info.parts, 1, 3) })
  end)
end)

describe("inspecting a model", function()
  it("applies a node's matrix and undoes quantization", function()
    local bounds = inspect(edited(function(document)
      document.nodes[1].matrix = { 2, 0, 0, 0, 0, 3, 0, 0, 0, 0, 4, 0, 10, 20, 30, 1 }
      document.accessors[1] =
        { componentType = 5120, normalized = true, min = { 0, 0, 0 }, max = { 127, 127, 127 } }
    end)).bounds
    assert.same({ min = { 10, -34, 20 }, max = { 12, -30, 23 } }, bounds)
  end)

  it("sizes a skinned mesh by its joints, not by its node", function()
    local bounds = inspect(edited(function(document, binary)
      local inverse =
        string.pack("<" .. ("f"):rep(16), 3, 0, 0, 0, 0, 3, 0, 0, 0, 0, 3, 0, 0, 0, 0, 1)
      table.insert(document.bufferViews, { buffer = 0, byteOffset = #binary, byteLength = 64 })
      table.insert(document.accessors, { bufferView = 3, componentType = 5126 })
      document.buffers[1].byteLength = #binary + 64
      document.skins = { { joints = { 1 }, inverseBindMatrices = 3 } }
      document.nodes[1].skin, document.nodes[1].scale = 0, { 100, 100, 100 }
      document.nodes[2].scale = { 2, 2, 2 }
      return binary .. inverse
    end)).bounds
    assert.same({ 6, 6, 6 }, bounds.max)
  end)

  it("warns of an image that is not inside the file", function()
    local info = inspect(edited(function(document)
      document.images =
        { { uri = "data:image/png;base64,AAAA" }, { uri = "http://example.org/a.png" } }
    end))
    local warning = 'a.glb: the image "http://example.org/a.png" is not inside the file, '
    assert.same({ warning .. "so the model is shown without it" }, info.warnings)
  end)

  it("points out an absurd size, and the scale it suggests corrects it", function()
    for size, warning in pairs {
      [0.002] = "is only 2 mm across; if that is a mistake of units, make it 1000 times larger",
      [180] = "is 180 m across; if that is a mistake of units, make it 100 times smaller",
      [7000] = "is 7000 m across; if that is a mistake of units, make it 1000 times smaller",
    } do
      local info = inspect(cube(size))
      assert.same({ "a.glb: " .. warning }, info.warnings)
      assert.same({}, inspect(assert(glb.scaled(cube(size), info.suggested_scale))).warnings)
    end
  end)

  it("names the cause when the file is not a whole glTF 2 binary", function()
    local bytes = cube()
    assert.equal("a.glb: is not a .glb file", refusal(""))
    assert.matches("export it as glTF Binary", refusal('\u{FEFF} { "asset": {} }'))
    assert.matches("is glTF 1", refusal("glTF\1" .. bytes:sub(6)))
    assert.matches("cut short inside its header", refusal("glTF"))
    assert.matches("cut short: it has 100 of its %d+ bytes", refusal(bytes:sub(1, 100)))
    assert.matches("no JSON chunk", refusal(bytes:gsub("JSON", "JUNK")))
    assert.matches("its JSON cannot be read", refusal(bytes:gsub('"asset"', "'asset'")))
    assert.matches("limit is 32 MiB", refusal(bytes .. ("\0"):rep(glb.MAX_BYTES)))
  end)

  for _, case in ipairs {
    { "buffers", { { uri = "a.bin", byteLength = 9 } }, 'keeps its data in another file, "a.bin"' },
    { "buffers", { { byteLength = 9999 } }, "its binary data is cut short" },
    { "bufferViews", { { buffer = 0, byteLength = 9999 } }, "view 0 lies outside its buffer" },
    { "extensionsRequired", { "KHR_texture_basisu" }, 'extension "KHR_texture_basisu"' },
    { "scenes", nil, "has no scene" },
    { "meshes", { { primitives = {} } }, "has no mesh in its scene" },
    { "nodes", { { children = { 1 } }, { children = { 0 } } }, "node 1 is in the scene twice" },
    { "nodes", { { mesh = 0 } }, "nodes has no entry 1" },
    { "nodes", { [1] = { mesh = 0 }, [2] = { mesh = 0, scale = { 0, 0, 0 } } }, "has no size" },
    { "accessors", { { count = 8 } }, "a mesh does not state its size" },
    { "accessors", { { min = { 0, 0, 0 }, max = { 1e300, 1, 1 } } }, "not a finite number" },
  } do
    it("refuses a model with the message: " .. case[3], function()
      local bytes = edited(function(document)
        document[case[1]] = case[2]
      end)
      assert.matches(case[3], refusal(bytes), 1, true)
    end)
  end

  it("never raises, whichever value in the file is of the wrong kind", function()
    local document, binary = container.unpack(cube())
    local refused = 0
    local function spoil(owner)
      for key, value in pairs(owner) do
        for _, wrong in ipairs {
          "text",
          -1,
          0.5,
          1e300,
          math.mininteger,
          true,
          false,
          {},
          { {} },
        } do
          owner[key] = wrong
          local bytes = container.pack(document, binary)
          if not glb.inspect(bytes, "a.glb") then refused = refused + 1 end
          glb.scaled(bytes, 2)
        end
        owner[key] = value
        if type(value) == "table" then spoil(value) end
      end
    end
    spoil(document)
    assert.is_true(refused > 100)
  end)
end)

describe("scaling a model", function()
  it("changes nothing but the root", function()
    local before, binary = container.unpack(cube())
    local bytes = assert(glb.scaled(cube(), 3))
    local after, same_binary = container.unpack(bytes)
    assert.same({ 3, 3, 3 }, inspect(bytes).bounds.max)
    assert.same(before.meshes, after.meshes)
    assert.equal(binary, same_binary)
    assert.matches('"KHR_materials_unlit":{}', bytes, 1, true)
  end)

  it("refuses a factor that is not a positive number", function()
    for _, factor in ipairs { 0, -1, 0 / 0, math.huge } do
      local bytes, message = glb.scaled(cube(), factor)
      assert.is_nil(bytes)
      assert.matches("a scale must be", message)
    end
  end)
end)
