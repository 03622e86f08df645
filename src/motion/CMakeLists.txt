animac_folder(motion
  SOURCES
    follower.cpp mover.cpp moves.cpp oscillator.cpp tempo.cpp wave.cpp
    clips/body.cpp clips/capture.cpp clips/clip_player.cpp clips/fit.cpp clips/study.cpp
    keys/ease.cpp keys/keyframes.cpp keys/thinning.cpp keys/track.cpp
    solve/chain.cpp solve/flock.cpp solve/least_squares.cpp solve/reach.cpp solve/skeleton.cpp
    solve/spring.cpp solve/steer.cpp solve/two_bones.cpp
  USES rig)
