-- Counts each status under a flood. Arguments: those of shorten.lua, or none to visit unknown codes.
require("shorten")

local shorten_init, shorten_request, count = init, request, 0
statuses = {}

function init(args)
  if args[1] then
    shorten_init(args)
  else
    shorten_request = nil
  end
end

function request()
  if shorten_request then
    return shorten_request()
  end
  count = count + 1
  return "GET /unknown" .. count .. " HTTP/1.1\r\nHost: localhost\r\n\r\n"
end

function response(status)
  statuses[status] = (statuses[status] or 0) + 1
end
