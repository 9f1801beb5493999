-- Prints a round's result as one line of JSON. A script may count statuses in a global table.
local threads = {}

function setup(thread)
  table.insert(threads, thread)
end

function done(summary, latency)
  local e, counts = summary.errors, {}
  for status, count in pairs(threads[1]:get("statuses") or {}) do
    table.insert(counts, string.format('"%s": %d', status, count))
  end
  print(
    string.format(
      '{"requests": %d, "rate": %f, "p99": %f, "refused": %d, "broken": %d, "statuses": {%s}}',
      summary.requests,
      summary.requests / summary.duration * 1e6,
      latency:percentile(99) / 1000,
      e.status,
      e.connect + e.read + e.write + e.timeout,
      table.concat(counts, ", ")
    )
  )
end
