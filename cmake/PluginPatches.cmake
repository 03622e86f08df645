# Mends faults in DPF's wrappers, in copies of them under `mended`.

set(mended ${CMAKE_CURRENT_BINARY_DIR}/mended)

function(animac_replace old new)
  string(FIND "${text}" "${old}" at)
  if(at EQUAL -1)
    message(FATAL_ERROR "DPF's ${format} wrapper lacks this, so it is another version:\n${old}")
  endif()
  string(REPLACE "${old}" "${new}" text "${text}")
  set(text "${text}" PARENT_SCOPE)
endfunction()

macro(animac_read_wrapper name)
  set(format ${name})
  file(READ ${dpf}/distrho/src/DistrhoPlugin${format}.cpp text)
  string(PREPEND text "#include \"wrapper_hooks.hpp\"\n")
endmacro()

function(animac_write_wrapper)
  file(WRITE ${mended}/next "${text}")
  configure_file(${mended}/next ${mended}/src/DistrhoPlugin${format}.cpp COPYONLY)
endfunction()

# VST3 and CLAP keep their state alike.
function(animac_mend_state)
  # A host whose language has a decimal comma restored 0.25 as 0.
  animac_replace("fvalue = std::atof(value.buffer());"
    "{ const ScopedSafeLocale c; fvalue = std::atof(value.buffer()); }")
  # After a short read, a stale byte could end a string.
  animac_replace([[if (buffer[i] == '\0')]] [[if (i < read && buffer[i] == '\0')]])
  # A short write started again from the beginning.
  animac_replace(", size - wrtntotal" " + wrtntotal, size - wrtntotal")
  set(text "${text}" PARENT_SCOPE)
endfunction()

configure_file(${dpf}/distrho/DistrhoPluginMain.cpp ${mended}/DistrhoPluginMain.cpp COPYONLY)

# DPF's own report of latency would renumber the parameters of VST3 and LV2, by which projects store
# their automation. So each wrapper asks for it this way.
set(latency "animac::latency_of(fPlugin.getInstancePointer())")

animac_read_wrapper(VST3)
animac_mend_state()
# VST3 has a parameter for each MIDI controller. The first of ours was taken for the last of those,
# and so always read as 0.
animac_replace("rindex <= kVst3InternalParameterMidiCC_end" "rindex < kVst3InternalParameterMidiCC_end")
# Those 2,080 come first, and Ardour automates only 512.
animac_replace("info->flags = V3_PARAM_CAN_AUTOMATE | V3_PARAM_IS_HIDDEN;" "info->flags = V3_PARAM_IS_HIDDEN;")
# MIDI's numbers came back one too low, and a full bend as none.
animac_replace(" * 127)))" " * 127 + 0.5)))")
animac_replace("std::min(16384, (int)(normalized * 16384))" "std::min(16383, (int)(normalized * 16383 + 0.5))")
# Its sorting of events misplaces some. We sort them.
animac_replace("else if (sampleOffset >= lastSampleOffset)" "else if (true)")
# It filled only the first bus.
animac_replace("if (data->inputs != nullptr)" "if (false)")
animac_replace("if (data->outputs != nullptr)" "if (false)")
animac_replace("const uint32_t midiEventCount = inputEventList.convert(fMidiEvents);" [[
  const uint32_t midiEventCount = inputEventList.convert(fMidiEvents);
  animac::list_channels(data->inputs, data->num_input_buses, {2}, inputs);
  animac::list_channels(data->outputs, data->num_output_buses, {2, 1, 2}, outputs);]])
animac_replace("std::memset(fDummyAudioBuffer, 0, sizeof(float)*data->nframes);" "") # which is now unused
# It dropped the parameters of an empty block, and moved the others' to the block's ends.
animac_replace("if (data->nframes <= 0)" "if (data->nframes < 0)")
animac_replace("// if there are any parameter changes at frame 0, handle them here" [[
  for (int32_t j = 0; j < v3_cpp_obj(queue)->get_point_count(queue) &&
                      v3_cpp_obj(queue)->get_point(queue, j, &offset, &normalized) == V3_OK; ++j) {
    const uint32_t index = rindex - kVst3InternalParameterCount;
    animac::schedule_parameter(fPlugin.getInstancePointer(), index, std::max(offset, 0),
                               fPlugin.getParameterRanges(index).getUnnormalizedValue(normalized), true);
  }
  continue;]])
animac_replace("if (offset == 0)" "if (false)")
# Its bars were wrong in 7/8, and divided by 0 in 1/8.
animac_replace("if ((ctx->state & (V3_PROCESS_CTX_PROJECT_TIME_VALID|" "if (false && (ctx->state & (V3_PROCESS_CTX_PROJECT_TIME_VALID|")
animac_replace("fPlugin.setTimePosition(fTimePosition);" [[
  fTimePosition.frame = ctx->project_time_in_samples;
  fTimePosition.bbt.valid = ctx->state & V3_PROCESS_CTX_PROJECT_TIME_VALID;
  fTimePosition.bbt.tick = ctx->project_time_quarters * fTimePosition.bbt.ticksPerBeat;
  fPlugin.setTimePosition(fTimePosition);]])
# It changes as a project is opened, or from the window. The host is told on its main thread.
animac_replace("uint32_t getLatencySamples() const noexcept" "
  uint32_t fReportedLatency = 0;
  void reportLatency() {
    if (fComponentHandler == nullptr || fReportedLatency == ${latency}) return;
    v3_cpp_obj(fComponentHandler)->restart_component(fComponentHandler, V3_RESTART_LATENCY_CHANGED);
    getLatencySamples();
  }
  uint32_t getLatencySamples() noexcept { return fReportedLatency = ${latency}; }
  uint32_t unusedLatencySamples() const noexcept")
animac_replace("restart_component(fComponentHandler, V3_RESTART_PARAM_VALUES_CHANGED);"
  "restart_component(fComponentHandler, V3_RESTART_PARAM_VALUES_CHANGED); reportLatency();")
animac_replace([[if (std::strcmp(msgid, "idle") == 0)]] [[reportLatency(); if (std::strcmp(msgid, "idle") == 0)]])
animac_write_wrapper()

animac_read_wrapper(CLAP)
animac_mend_state()
animac_replace("delete[] events;" "std::free(events);") # which came from malloc
animac_replace("info->port_type = nullptr;"
  "info->port_type = busInfo.numChannels == 2 ? CLAP_PORT_STEREO : CLAP_PORT_MONO;")
# It moved each parameter's change to the block's start, and did not check its id.
animac_replace("fCachedParameters.values[event->param_id] = event->value;" [[
  if (event->param_id >= fCachedParameters.numParams) return;
  if (isTimed)
    return animac::schedule_parameter(fPlugin.getInstancePointer(), event->param_id, event->header.time,
                                      event->value, false);
  fCachedParameters.values[event->param_id] = event->value;]])
animac_replace("void setParameterValueFromEvent(const clap_event_param_value* const event)"
  "void setParameterValueFromEvent(const clap_event_param_value* const event, const bool isTimed = false)")
animac_replace("(event)));
                        break;
                    case CLAP_EVENT_PARAM_MOD:" "(event)), process->frames_count > 0);
                        break;
                    case CLAP_EVENT_PARAM_MOD:")
# It took these for bad MIDI, and said so on the audio thread; and others' events for CLAP's own.
animac_replace("case CLAP_EVENT_TRANSPORT:" "case CLAP_EVENT_TRANSPORT: break;")
animac_replace("inputEvents->get(inputEvents, i);"
  "inputEvents->get(inputEvents, i); if (event->space_id != 0) continue;")
animac_replace("if (event->type != CLAP_EVENT_PARAM_VALUE)"
  "if (event->space_id != 0 || event->type != CLAP_EVENT_PARAM_VALUE)")
# It gave the count of all samples as the song's position, so nothing ever looped or leapt.
animac_replace("if ((transport->flags & (CLAP_TRANSPORT_HAS_BEATS_TIMELINE|" "if (false && (transport->flags & (CLAP_TRANSPORT_HAS_BEATS_TIMELINE|")
animac_replace("fPlugin.setTimePosition(fTimePosition);" [[
  if (const clap_event_transport_t* const transport = process->transport) {
    const double beats = double(transport->song_pos_beats) / CLAP_BEATTIME_FACTOR;
    fTimePosition.bbt.valid = transport->flags & CLAP_TRANSPORT_HAS_BEATS_TIMELINE;
    fTimePosition.bbt.tick = beats * fTimePosition.bbt.ticksPerBeat;
    if (transport->flags & CLAP_TRANSPORT_HAS_SECONDS_TIMELINE)
      fTimePosition.frame = std::llround(fPlugin.getSampleRate() * transport->song_pos_seconds / CLAP_SECTIME_FACTOR);
    else if (fTimePosition.bbt.valid)
      fTimePosition.frame = std::llround(fPlugin.getSampleRate() * beats * 60 / fTimePosition.bbt.beatsPerMinute);
  }
  fPlugin.setTimePosition(fTimePosition);]])
# A reset left notes hanging. It comes on the audio thread, where these only set flags.
animac_replace("void onMainThread()" [[
  void reset() { if (fPlugin.isActive()) fPlugin.deactivate(), fPlugin.activate(); }
  void onMainThread()]])
animac_replace("clap_plugin_reset(const clap_plugin_t*)
{" "clap_plugin_reset(const clap_plugin_t* const plugin)
{
    static_cast<PluginCLAP*>(plugin->plugin_data)->reset();")
# It told the host of a new latency while active, which CLAP forbids, and even if the host had no
# way to be told. One that was known before activation made it ask for a restart.
animac_replace("#if DISTRHO_PLUGIN_WANT_LATENCY" "#if 1")
animac_replace("fPlugin.getLatency()" "${latency}")
animac_replace("fHostExtensions.latency->changed(fHost);"
  "if (fHostExtensions.latency != nullptr) fHostExtensions.latency->changed(fHost);")
animac_replace("if (fLatencyChanged)" "if (fLatencyChanged && !fPlugin.isActive())")
animac_replace("fPlugin.setBufferSize(maxFramesCount, true);"
  "fPlugin.setBufferSize(maxFramesCount, true); checkForLatencyChanges(false, true);")
animac_write_wrapper()

animac_read_wrapper(LV2)
# Between a host's reports it counts the beats itself. They drifted, and bars came early or never.
animac_replace("float    barBeat;" "double barBeat;")
animac_replace("fLastPositionData.barBeat = std::fmod(fLastPositionData.barBeat+addedBarBeats," [[
  const double beatsReached = fLastPositionData.barBeat + addedBarBeats;
  fLastPositionData.barBeat = std::fmod(beatsReached,]])
animac_replace("std::floor((fLastPositionData.barBeat+addedBarBeats)/" "std::floor(beatsReached/")
# A report from within a block was taken for the block's start, which looks like a leap.
animac_replace("if (fLastPositionData.frame >= 0)" [[
  auto& last = fLastPositionData;
  if (event->time.frames > 0 && last.speed > 0 && last.frame >= event->time.frames) {
    last.frame -= event->time.frames;
    if (barBeat != nullptr && last.bar >= 0 && last.beatsPerBar > 0) {
      const double early = event->time.frames / fSampleRate * last.speed * last.beatsPerMinute / 60;
      const double beats = std::max(last.bar * double(last.beatsPerBar) + last.barBeat - early, 0.0);
      last.bar = beats / last.beatsPerBar;
      last.barBeat = beats - last.bar * double(last.beatsPerBar);
      fTimePosition.bbt.bar = last.bar + 1;
      fTimePosition.bbt.beat = 1;
      fTimePosition.bbt.tick = last.barBeat * fTimePosition.bbt.ticksPerBeat;
    }
  }
  if (fLastPositionData.frame >= 0)]])
# The latency has the last port.
animac_replace("void lv2_connect_port(const uint32_t port, void* const dataLocation)
    {" "float* fLatencyPort = nullptr;
  void lv2_connect_port(const uint32_t port, void* const dataLocation) {
    if (port == fPlugin.getParameterOffset() + fPlugin.getParameterCount())
      return void(fLatencyPort = static_cast<float*>(dataLocation));")
animac_replace("void updateParameterOutputsAndTriggers()
    {" "void updateParameterOutputsAndTriggers() {
    if (fLatencyPort != nullptr) *fLatencyPort = ${latency};")
animac_write_wrapper()

animac_read_wrapper(LV2export)
animac_replace([[
                    pluginString += "    ] ,\n";
            }
        }

        // comment]] [[
                    pluginString += "    ] ,\n";
            }
            pluginString += "    lv2:port [\n        a lv2:OutputPort, lv2:ControlPort ;\n"
                            "        lv2:index " + String(portIndex) + " ;\n"
                            "        lv2:name \"Latency\" ;\n        lv2:symbol \"latency\" ;\n"
                            "        lv2:designation lv2:latency ;\n"
                            "        lv2:portProperty lv2:reportsLatency, lv2:integer, <"
                            LV2_PORT_PROPS__notOnGUI "> ;\n    ] ;\n\n";
        }

        // comment]])
animac_write_wrapper()
