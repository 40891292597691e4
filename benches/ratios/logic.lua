-- logic.evasm as coroutines, scheduled from Lua so that no frame crosses into Rust.
local band, floor = bit.band, math.floor

return function(frames)
  local w = { chore = 0, grain = 0, coins = 0, mood = 0, debts = 0, idle = 0, price = 0,
              season = 0, market = false, hungry = false, feast = false, sounds = 0 }

  local function town()
    local turns = 0
    while true do
      for _ = 1, 16 do
        turns = turns + 1
        local chore = turns % 7
        w.chore = chore
        if chore == 0 then
          w.grain = w.grain + (w.feast and 7 or 5)
        elseif chore == 1 then
          if w.market and w.grain >= 4 then w.grain, w.coins = w.grain - 3, w.coins + w.price end
        elseif chore == 2 then
          w.hungry = w.grain < 2
          if w.hungry then w.mood = w.mood - 2 else w.grain, w.mood = w.grain - 2, w.mood + 1 end
        elseif chore == 3 then
          w.season = band(w.season + 1, 7)
          w.price, w.market = w.season + 2, w.season < 5
        elseif chore == 5 then
          if w.coins >= w.debts then w.coins, w.debts = w.coins - w.debts, 3 else w.debts = w.debts + 1 end
        else
          w.idle = w.idle + 1
        end
        if w.mood < 0 then
          w.mood = 0
        elseif w.mood < 20 then
          w.feast = false
        elseif w.mood < 40 then
          w.feast = w.feast or not w.hungry
        else
          w.mood, w.grain, w.coins, w.debts = 10, floor(w.grain / 2), band(w.coins, 1023), band(w.debts, 63)
          w.sounds = w.sounds + 1
        end
      end
      coroutine.yield()
    end
  end

  local slots = {}
  for slot = 1, 48 do slots[slot] = coroutine.wrap(town) end
  for _ = 1, frames do
    for slot = 1, 48 do slots[slot]() end
  end
  return { w.chore, w.grain, w.coins, w.mood, w.debts, w.idle, w.price, w.sounds }
end
