-- Shortens distinct URLs, singly or in bulk. Arguments: key, links a request, a number unique to the round.
require("report")

local headers, size, round
local count = 0

function init(args)
  headers = { ["Authorization"] = "Bearer " .. args[1], ["Content-Type"] = "application/json" }
  size, round = tonumber(args[2]), args[3]
end

local function item()
  count = count + 1
  return '{"url":"https://example.com/articles/' .. round .. "/" .. count .. '?utm_source=bench"}'
end

function request()
  if size == 1 then
    return wrk.format("POST", "/shorten", headers, item())
  end
  local items = {}
  for i = 1, size do
    items[i] = item()
  end
  return wrk.format("POST", "/shorten/bulk", headers, "[" .. table.concat(items, ",") .. "]")
end
