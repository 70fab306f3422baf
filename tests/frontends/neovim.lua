-- Edits a claim without saving, takes the quick fix, gives the reason, and saves.
local function has(rule)
  for _, one in ipairs(vim.diagnostic.get(0)) do
    if one.code == rule then return one end
  end
end
local function await(what, condition) assert(vim.wait(60000, condition, 20), what) end

local ok, fault = pcall(function()
  vim.cmd("edit notes/NOTE-4.yaml")
  vim.cmd("%s/twenty/twelve/")
  await("the edit is found", function() return has("silent-edit") end)
  vim.api.nvim_win_set_cursor(0, { has("silent-edit").lnum + 1, 0 })
  vim.ui.select = function(actions, _, choose) choose(actions[1]) end
  vim.lsp.buf.code_action()
  await("the reason is asked for", function() return vim.fn.search('why: ""') > 0 and has("schema") end)
  vim.cmd([[%s/why: ""/why: Misread./]])
  await("the bearing is stale", function() return has("stale") and not has("silent-edit") and not has("schema") end)
  vim.cmd("write")
end)
if not ok then io.stderr:write(fault .. vim.inspect(vim.diagnostic.get(0))) end
vim.cmd(ok and "qall!" or "cquit")
