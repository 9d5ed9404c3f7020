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

local source = vim.api.nvim_get_current_buf()

local function actions()
  return ask('textDocument/codeAction', { range = found.range, context = { diagnostics = { found } } })
end

-- Runs an action's command, and gives the text of the document that it opens.
local function opened_by(title)
  local action = vim.iter(actions()):find(function(each) return each.title:find(title) end)
  local reply = assert(client:request_sync('workspace/executeCommand', assert(action, title).command, 4 * WAIT_MS, 0))
  assert(not reply.err, vim.inspect(reply.err))
  local text = table.concat(vim.fn.getline(1, '$'), '\n')
  vim.api.nvim_set_current_buf(source)
  return text
end

local witness = opened_by('Show me')
local properties = opened_by('Save as dbt unit test')

for _, action in ipairs(actions()) do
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
  witness = witness,
  properties = properties,
}))
