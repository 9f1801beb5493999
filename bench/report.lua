-- Prints a round's result as one line of JSON.
function done(summary, latency)
  local e = summary.errors
  print(string.format('{"requests": %d, "rate": %f, "p99": %f, "errors": %d}',
    summary.requests, summary.requests / summary.duration * 1e6, latency:percentile(99) / 1000,
    e.connect + e.read + e.write + e.status + e.timeout))
end
