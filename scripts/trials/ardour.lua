-- For ardour.py, which sets `song` above this: makes an empty session, or adds the plug-in to that
-- and exports it, or only exports it.

AudioEngine:set_backend("None (Dummy)", "", "")

local function add_to(track, processor)
  assert(not processor:isnil(), "Ardour did not find a plug-in")
  assert(track:add_processor_by_index(processor, -1, nil, true) == 0)
  return processor
end

local function index_of(processor, name)
  local plugin, index = processor:to_insert():plugin(0), 0
  for port = 0, plugin:parameter_count() - 1 do
    if plugin:parameter_is_control(port) then
      if plugin:parameter_label(port) == name then return index, plugin end
      index = index + 1
    end
  end
  error("there is no parameter " .. name)
end

local function make()
  local session = create_session(song.folder, "trial", song.rate)
  local master, audio = session:master_out(), ARDOUR.DataType("audio")
  for _ = 3, 5 do
    master:input():add_port("", nil, audio)
    master:output():add_port("", nil, audio)
  end
  session:new_midi_track(ARDOUR.ChanCount(ARDOUR.DataType("midi"), 1),
    ARDOUR.ChanCount(audio, 5), false, ARDOUR.PluginInfo(), nil, nil, 1, "",
    ARDOUR.PresentationInfo.max_order, ARDOUR.TrackMode.Normal, true)
  return session
end

local function add_plugin(session)
  local master, track = session:master_out(), session:route_by_name("MIDI 1")
  local animac = add_to(track, ARDOUR.LuaAPI.new_plugin(session, song.plugin, ARDOUR.PluginType[song.format], ""))
  for _, route in ipairs({ track, master }) do
    if not route:panner_shell():isnil() then route:panner_shell():set_bypassed(true) end
  end
  for i = 0, 4 do
    track:output():audio(i):disconnect_all()
    track:output():audio(i):connect(master:input():audio(i):name())
  end

  -- VST3 counts from 0 to 1, and LV2 in a parameter's own unit.
  local function scaled(range, value, low, high)
    return range.lower + (range.upper - range.lower) * (value - low) / (high - low)
  end
  for _, lane in ipairs(song.lanes) do
    local index = index_of(animac, lane.name)
    local _, points, range = ARDOUR.LuaAPI.plugin_automation(animac, index)
    if #lane.points == 1 then
      ARDOUR.LuaAPI.set_processor_param(animac, index, scaled(range, lane.points[1][2], lane.low, lane.high))
    else
      for _, point in ipairs(lane.points) do
        points:editor_add(Temporal.timepos_t(point[1]), scaled(range, point[2], lane.low, lane.high), false)
      end
      local _, plugin = index_of(animac, lane.name)
      local port = plugin:nth_parameter(index, false)
      animac:to_automatable():automation_control(Evoral.Parameter(ARDOUR.AutomationType.PluginAutomation, 0, port), false)
        :set_automation_state(ARDOUR.AutoState.Play)
    end
  end
end

local function export(session)
  ARDOUR.LuaAPI.usleep(500000)
  local job = session:simple_export()
  job:set_name(song.export)
  job:set_folder(song.folder)
  job:set_range(0, song.samples)
  assert(job:set_preset(song.preset) and job:check_outputs() and job:run_export())
  print("the latency is", session:route_by_name("MIDI 1"):signal_latency())
end

local session = song.export == "empty" and make() or load_session(song.folder, "trial")
if song.export == "made" then add_plugin(session) end
if song.export ~= "empty" then export(session) end
session:save_state("", false, false, false, false, false)
close_session()
