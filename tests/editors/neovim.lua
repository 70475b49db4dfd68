-- Runs the snippet from the docs, acts as a user would, and prints what Neovim showed as JSON.
dofile(arg[1])
vim.cmd("filetype on")

local function wait_for(what, condition)
  assert(vim.wait(120000, condition, 20), "timed out waiting for " .. what)
end

local function underlined()
  local names = vim.tbl_map(function(found)
    return vim.api.nvim_buf_get_text(0, found.lnum, found.col, found.end_lnum, found.end_col, {})[1]
  end, vim.diagnostic.get(0))
  table.sort(names)
  return names
end

local function wait_for_diagnostics(count)
  wait_for(count .. " diagnostics in " .. vim.fn.bufname(), function()
    return #vim.diagnostic.get(0) == count
  end)
end

local function edit(file, count)
  vim.cmd.edit(file)
  wait_for("the server", function()
    return #vim.lsp.get_clients({ bufnr = 0 }) > 0
  end)
  wait_for_diagnostics(count)
  return underlined()
end

-- Opens the code action menu on a word, picks the first title that holds `pick`, and returns all the titles.
local function menu(word, pick)
  assert(vim.fn.search(word, "cw") > 0, word)
  local titles
  vim.ui.select = function(items, _, choose)
    titles = vim.tbl_map(function(item)
      return item.action.title
    end, items)
    choose(vim.iter(items):find(function(item)
      return pick and item.action.title:find(pick, 1, true)
    end))
  end
  vim.lsp.buf.code_action()
  wait_for("the menu", function()
    return titles ~= nil
  end)
  return titles
end

local function hover(word)
  assert(vim.fn.search(word, "cw") > 0, word)
  vim.lsp.buf.hover()
  wait_for("the hover", function()
    return vim.b.lsp_floating_preview ~= nil
  end)
  local window = vim.b.lsp_floating_preview
  local lines = vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, true)
  vim.api.nvim_win_close(window, true)
  return table.concat(lines, "\n")
end

-- A script cannot stay in insert mode, so the popup menu's two doors are stood in for.
local function complete(typed)
  vim.api.nvim_buf_set_lines(0, -1, -1, true, { typed .. " " })
  vim.api.nvim_win_set_cursor(0, { vim.fn.line("$"), #typed })
  local lines
  vim.api.nvim_get_mode = function()
    return { mode = "i" }
  end
  vim.fn.complete = function(column, matches)
    lines = vim.tbl_map(function(match)
      return typed:sub(1, column - 1) .. match.word
    end, matches)
  end
  vim.lsp.omnifunc(1, "")
  wait_for("completions", function()
    return lines ~= nil
  end)
  return lines
end

local seen = {}

seen.rule = edit(".claude/settings.json", 1)
seen.rule_menu = menu("run_workflow", "Ignore")
wait_for_diagnostics(0)

seen.mdc = edit(".cursor/rules/browser.mdc", 1)

seen.before = edit("CLAUDE.md", 2)
seen.removed_menu = menu("browser_install")
seen.hover = hover("browser_install")
menu("browser_run_code", "browser_run_code_unsafe")
wait_for_diagnostics(1)
seen.after = underlined()
vim.cmd("silent wall")

seen.completions = complete("Then mcp__playwright__browser_nav")

-- Changed behind Neovim's back: the key now launches some other server.
vim.fn.writefile({ '{"mcpServers": {"playwright": {"command": "npx", "args": ["other"]}}}' }, ".mcp.json")
wait_for_diagnostics(0)

io.stdout:write(vim.json.encode(seen))
