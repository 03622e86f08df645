// What DPF is to build. Projects find the plug-in by its URI and its ids, so those never change.
#pragma once

#define DISTRHO_PLUGIN_BRAND "animac"
#define DISTRHO_PLUGIN_NAME "animac"
#define DISTRHO_PLUGIN_URI "urn:animac:instrument"
#define DISTRHO_PLUGIN_CLAP_ID "animac.instrument"
#define DISTRHO_PLUGIN_CLAP_FEATURES "instrument", "synthesizer", "stereo"
#define DISTRHO_PLUGIN_VST3_CATEGORIES "Instrument|Synth"

#define DISTRHO_PLUGIN_IS_SYNTH 1
#define DISTRHO_PLUGIN_IS_RT_SAFE 1
#define DISTRHO_PLUGIN_NUM_INPUTS 2
#define DISTRHO_PLUGIN_NUM_OUTPUTS 5
#define DISTRHO_PLUGIN_WANT_TIMEPOS 1
#define DISTRHO_PLUGIN_WANT_STATE 1
#define DISTRHO_PLUGIN_WANT_FULL_STATE 1
#define DISTRHO_PLUGIN_MINIMUM_BUFFER_SIZE 16384  // for LV2's MIDI

#ifdef HAVE_DGL
#define DISTRHO_PLUGIN_HAS_UI 1
#define DISTRHO_PLUGIN_WANT_DIRECT_ACCESS 1
#define DISTRHO_UI_USER_RESIZABLE 1
#define DISTRHO_UI_FILE_BROWSER 0  // DGL's own is used, which is compiled only once
#define DISTRHO_UI_DEFAULT_WIDTH 1200
#define DISTRHO_UI_DEFAULT_HEIGHT 660
#endif
