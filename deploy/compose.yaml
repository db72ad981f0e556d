# Three candidates on one machine, whose address on the LAN you give:
#
#   export LAN_ADDRESS=192.0.2.1
#   docker compose -f deploy/compose.yaml up --build -d
#   docker compose -f deploy/compose.yaml exec a gamenet invite
#
# The volume holds the network key, which the first to start makes, and a data folder for each.

name: gamenet

x-candidate: &candidate
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  restart: unless-stopped
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  volumes: ["home:/var/lib/gamenet"]
  environment:
    GAMENET_PEER: a,b,c
    GAMENET_PASSWORD: ${GAMENET_PASSWORD:-}

services:
  a:
    <<: *candidate
    command: [serve, --name, A, --advertise, "${LAN_ADDRESS:?give this machine's address on the LAN}:7700"]
    ports: ["${LAN_ADDRESS}:7700:7700"]
  b:
    <<: *candidate
    command: [serve, --name, B, --advertise, "${LAN_ADDRESS}:7701"]
    ports: ["${LAN_ADDRESS}:7701:7700"]
  c:
    <<: *candidate
    command: [serve, --name, C, --advertise, "${LAN_ADDRESS}:7702"]
    ports: ["${LAN_ADDRESS}:7702:7700"]

volumes:
  home:
