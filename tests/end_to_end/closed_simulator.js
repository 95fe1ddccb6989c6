// A simulator that knows nothing of repnet, made with Open-DIS. It reports two tanks, 7:8:1 "A1" and
// 7:8:2 "B2", ten times a second for at most two minutes, on loopback.
//   node closed_simulator.js OPEN_DIS_FOLDER PORT [unicast]
// It prints a line of JSON for each PDU that another program sends. With "unicast" it listens on every
// address, as most simulators do, and counts the datagrams that it sends to itself and does not get.
const dgram = require('dgram');
const [folder, port, mode] = process.argv.slice(2);
const dis = require(folder);

const broadcast = '127.255.255.255';
const socket = dgram.createSocket({type: 'udp4', reuseAddr: true});
const sender = dgram.createSocket('udp4');
const print = fields => console.log(JSON.stringify(fields));
const unicast = {sent: 0, received: 0};

function entityState(entity, marking) {
  const pdu = new dis.EntityStatePdu();
  pdu.exerciseID = 1;
  pdu.pduLength = 144;
  Object.assign(pdu.entityID, {site: 7, application: 8, entity});
  Object.assign(pdu.entityType,
                {entityKind: 1, domain: 1, country: 222, category: 1, subcategory: 2, spec: 1});
  pdu.entityLocation.x = 6378137;
  pdu.marking.characterSet = 1;
  pdu.marking.setMarking(marking);
  const out = new dis.OutputStream(new ArrayBuffer(pdu.pduLength));
  pdu.encodeToBinary(out);
  return Buffer.from(out.toByteArray());
}

function report() {
  sender.send(entityState(1, 'A1'), port, broadcast);
  sender.send(entityState(2, 'B2'), port, broadcast);
  if (mode !== 'unicast') return;
  sender.send('unicast', port, '127.0.0.1');
  ++unicast.sent;
}

socket.on('message', (bytes, from) => {
  if (from.port === sender.address().port) {
    if (bytes.toString() === 'unicast') ++unicast.received;
    return;
  }
  const pdu = new dis.PduFactory().createPdu(new Uint8Array(bytes).buffer);
  print({
    event: 'pdu',
    type: pdu.pduType,
    entity: pdu.originatingEntityID?.entity,
    datum: pdu.variableDatums?.[0]?.variableDatumID,
  });
});

socket.bind(Number(port), mode === 'unicast' ? '0.0.0.0' : broadcast);
sender.bind(0, '127.0.0.1', () => {
  sender.setBroadcast(true);
  const reports = setInterval(report, 100);
  const stop = () => {
    clearInterval(reports);
    const finish = () => {
      print({event: 'summary', sent: unicast.sent, lost: unicast.sent - unicast.received});
      process.exit();
    };
    setInterval(() => unicast.received === unicast.sent && finish(), 20);
    setTimeout(finish, 3000);
  };
  process.on('SIGTERM', stop);
  setTimeout(stop, 120000);
  print({event: 'started'});
});
