# Where the stereo pair that films a loose hand stands. The robot starts at the origin, facing along x.
version: 1
position: [-0.6, 1.3, 1.3]
roll_pitch_yaw: [0, 5, 0]
