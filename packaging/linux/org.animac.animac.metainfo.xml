<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.animac.animac</id>
  <name>animac</name>
  <summary>Draw moving figures on an oscilloscope</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT</project_license>
  <developer_name>The animac authors</developer_name>
  <description>
    <p>
      An instrument that draws moving 3-D figures on an oscilloscope, through a sound card. You move
      a figure's bones with MIDI knobs, record your moves, and overdub them a limb at a time.
    </p>
    <p>
      It draws models and rigged characters as solids, and a keyboard plays the picture as a
      synthesiser. With no scope, it draws in a window and makes films.
    </p>
  </description>
  <launchable type="desktop-id">animac.desktop</launchable>
  <provides>
    <binary>animac</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
