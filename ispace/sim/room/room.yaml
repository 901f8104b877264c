# All that the nodes know of the simulated room. A test keeps it true to `furnished_room`.
version: 1
frame: map
cameras:
  south_west:
    source: south_west/image_raw
    position: [0.12, 0.12, 2.2]
    orientation: [0.734237, -0.345741, 0.248904, -0.528588]
  south_east:
    source: south_east/image_raw
    position: [5.88, 0.12, 2.2]
    orientation: [0.734237, 0.345741, -0.248904, -0.528588]
  north_east:
    source: north_east/image_raw
    position: [5.88, 4.88, 2.2]
    orientation: [0.345741, 0.734237, -0.528588, -0.248904]
  north_west:
    source: north_west/image_raw
    position: [0.12, 4.88, 2.2]
    orientation: [-0.345741, 0.734237, -0.528588, 0.248904]
