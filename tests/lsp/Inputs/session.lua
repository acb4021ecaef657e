-- Edits kernel.ispc through Neovim's own commands, and prints what a user would see.

local function say(...)
  io.stdout:write(table.concat({ ... }), "\n")
end

--- Waits until `probe` gives something, and returns that.
local function await(probe)
  local result
  local function is_there()
    vim.cmd.redraw()
    result = probe()
    return result ~= nil
  end
  assert(vim.wait(60000, is_there, 20), "timed out")
  return result
end

local function go_to(pattern)
  vim.fn.cursor(4, 1)
  vim.fn.search(pattern)
end

local function variability_colour()
  for _, mark in ipairs(vim.inspect_pos().semantic_tokens) do
    if mark.opts.hl_group:find("^@lsp.mod.uniform") or mark.opts.hl_group:find("^@lsp.mod.varying") then
      return mark.opts.hl_group
    end
  end
end

local function first_error()
  return vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR })[1]
end

local problem = await(first_error)
say("error on line ", problem.lnum + 1, ": ", problem.message)

go_to("gainn")
vim.lsp.buf.code_action({ apply = true })
await(function()
  return first_error() == nil or nil
end)
say("after the quick fix: ", vim.trim(vim.fn.getline(4)))

local labels = await(function()
  local hints = vim.lsp.inlay_hint.get({ bufnr = 0 })
  return hints[1] and vim.tbl_map(function(hint)
    return hint.inlay_hint.label
  end, hints)
end)
say("hints: ", table.concat(labels, "; "))

for _, name in ipairs({ "i", "gain" }) do
  go_to("\\<" .. name .. "\\>")
  say("colour of ", name, ": ", await(variability_colour))
end

go_to("\\<i\\>")
vim.lsp.buf.hover()
local window = await(function()
  return vim.b.lsp_floating_preview
end)
say("hover: ", vim.fn.getbufline(vim.api.nvim_win_get_buf(window), 2)[1])

go_to("gain")
vim.lsp.buf.definition()
say("definition on line ", await(function()
  return vim.fn.line(".") ~= 4 and vim.fn.line(".") or nil
end))

vim.fn.append(4, "    valu")
vim.fn.cursor(5, 8)
local client = vim.lsp.get_clients({ name = "weft" })[1]
local position = vim.lsp.util.make_position_params(0, client.offset_encoding)
for _, item in ipairs(client:request_sync("textDocument/completion", position, 60000, 0).result) do
  if vim.startswith(item.label, "valu") then
    say("completion: ", item.label)
  end
end
vim.cmd("quitall!")
