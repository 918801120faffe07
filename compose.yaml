# docker compose run --rm --build grade SUBMISSIONS --out DIR
name: cluster-course
services:
  grade:
    build: .
    pull_policy: build  # Never grade with the lessons of an older image.
    network_mode: none
    init: true
    read_only: true  # An --out outside the shared folder would vanish with the container.
    volumes:
      - .:/course
    # The kernels' folders stay off the shared one, where Landlock may not work.
    tmpfs: /scratch
    environment:
      TMPDIR: /scratch
      HOME: /scratch
