-- Waits for the open file's failure, mends the buffer without saving it, and waits for the failure to go.
local function await(count)
  assert(vim.wait(120000, function() return #vim.diagnostic.get(0) == count end, 20), "no diagnostics came")
end

local succeeded, problem = pcall(function()
  local client = vim.lsp.start_client({ name = "jvouch", cmd = { vim.env.JVOUCH, "lsp" } })
  vim.lsp.buf_attach_client(0, client)
  await(1)
  local shown = vim.diagnostic.get(0)[1]
  io.stdout:write(string.format("%d:%d %s\n", shown.lnum + 1, shown.col + 1, shown.code or shown.user_data.lsp.code))
  vim.api.nvim_buf_set_lines(0, 2, 3, true, { "        return x < 0 ? 0 : x;" })
  await(0)
  io.stdout:write("cleared\n")
end)
io.stderr:write(problem or "")
vim.cmd(succeeded and "qall!" or "cquit")
