-- Starts `record lsp` for the files of a record, and for manuscripts kept within its folder.
local clients = {}

vim.api.nvim_create_autocmd({ "BufReadPost", "BufNewFile" }, {
  pattern = { "*.yaml", "*.yml", "*.tex", "*.typ", "*.md", "*.qmd" },
  callback = function(event)
    local settings = vim.fn.findfile("record.yaml", vim.fn.expand("<afile>:p:h"):gsub(" ", "\\ ") .. ";")
    if settings == "" then return end
    local root = vim.fn.fnamemodify(settings, ":p:h")
    local config = { name = "record", cmd = { "record", "lsp" }, root_dir = root }
    if vim.lsp.start then return vim.lsp.start(config) and nil end
    clients[root] = clients[root] or vim.lsp.start_client(config)
    vim.lsp.buf_attach_client(event.buf, clients[root])
  end,
})
