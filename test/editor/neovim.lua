-- Usage: nvim --clean --headless -l neovim.lua NODE CLI PROJECT. Prints what it saw as JSON.
local node, cli, root = unpack(arg)
local WAIT_MS = 30000

vim.cmd.edit(vim.fn.fnameescape(root .. '/models/marts/customers.sql'))
local id = vim.lsp.start({ name = 'grainline', cmd = { node, cli, 'lsp', '--stdio' }, root_dir = root })
local client = assert(vim.lsp.get_client_by_id(id))

local function errors()
  return vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR })
end

local function ask(method, params)
  params.textDocument = vim.lsp.util.make_text_document_params(0)
  local reply = assert(client:request_sync(method, params, WAIT_MS, 0))
  return assert(reply.result, vim.inspect(reply.err))
end

assert(vim.wait(WAIT_MS, function() return #errors() > 0 end), 'no diagnostic arrived')
local found = errors()[1].user_data.lsp
local hover = ask('textDocument/hover', { position = { line = 5, character = 35 } })

for _, action in ipairs(ask('textDocument/codeAction', { range = found.range, context = { diagnostics = { found } } })) do
  if action.title:find('Silence') then
    vim.lsp.util.apply_workspace_edit(action.edit, client.offset_encoding)
    break
  end
end
local cleared = vim.wait(WAIT_MS, function() return #errors() == 0 end)

io.stdout:write(vim.json.encode({
  diagnostic = found,
  hover = hover.contents.value,
  fixedLine = vim.fn.getline(found.range.start.line + 1),
  cleared = cleared,
}))
