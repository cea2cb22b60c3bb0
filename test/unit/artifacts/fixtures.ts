// Made-up text, packed by the real tools, for what the builders in test/support cannot write.
export const TEXT = Array.from({ length: 200 }, (_, index) => `line ${(index + 1) % 7}\n`).join('');

const bytes = (base64: string) => Buffer.from(base64, 'base64');

/** xz -9 */
export const REAL_XZ = bytes(
  '/Td6WFoAAATm1rRGAgAhARwAAAAQz1jM4AV3ACJdADYaSh8IoCtv/pTGQdMBWdXgQJCChyFvBkmqMmg8yRsneocAAACSzO3Kk62nxgABPvgKAAAA+Enc6rHEZ/sCAAAAAARZWg==',
);

/** xz --check=sha256 */
export const SHA256_XZ = bytes(
  '/Td6WFoAAArh+wyhAgAhARYAAAB0L+Wj4AV3ACJdADYaSh8IoCtv/pTGQdMBWdXgQJCChyFvBkmqMmg8yRsneocAAACTcr66se+rLQrRJu/OfvPg8cczKKYaH8KSrY4pMN7/nQABVvgKAAAAz8R7Drbp3xwCAAAAAApZWg==',
);

/** zstd -19, with a checksum */
export const REAL_ZSTD = bytes(
  'KLUv/QRoJQEAmGxpbmUgMQpsaW5lIDIzNDU2MAoGAERR9RFgBoaAcWCwGsoXm0O0VQ==',
);

/** zip -y -fz: Zip64, with a.log and a link */
export const REAL_ZIP64 = bytes(
  'UEsDBC0AAAAIAIsymV2jj/B+//////////8FABQAYS5sb2cBABAAeAUAAAAAAAAoAAAAAAAAAMvJzEtVMOTKAVFGEMoYQplAKFMIZQahDCDUqIZRDaMaRjWMaiBXAwBQSwMELQAAAAAAizKZXVIPm4L//////////wQAFABsaW5rAQAQAA0AAAAAAAAADQAAAAAAAAAvZXRjL2hvc3RuYW1lUEsBAh4DLQAAAAgAizKZXaOP8H4oAAAA/////wUADAAAAAAAAQAAAKSBAAAAAGEubG9nAQAIAHgFAAAAAAAAUEsBAh4DLQAAAAAAizKZXVIPm4INAAAA/////wQADAAAAAAAAAAAAP+hXwAAAGxpbmsBAAgADQAAAAAAAABQSwYGLAAAAAAAAAAeAy0AAAAAAAAAAAACAAAAAAAAAAIAAAAAAAAAfQAAAAAAAACiAAAAAAAAAFBLBgcAAAAAHwEAAAAAAAABAAAAUEsFBgAAAAACAAIAfQAAAP////8AAA==',
);

/** TEXT 300 times, by zstd --zstd=wlog=17: blocks that refer back, in a window that has to move */
export const MANY_BLOCKS_ZSTD = bytes(
  'KLUv/QQ4TAEAmGxpbmUgMQpsaW5lIDIzNDU2MAoHAID6e+UcJEXVR4AZGALGgcFqKF9cAAAAAgDo/SAHCRUAAlwAAAACANj7IAcRfgAETQAAAAEAnegm/66BGezbWA==',
);

/** bzip2 -9 */
export const REAL_BZIP2 = bytes(
  'QlpoOTFBWSZTWZTOe0oAAhBZAAAQQAB/AAIlIABQgGgAKVRoaDTsrBWeZXUrMrBXZXgi8EWhFoRfCLQi/F3JFOFCQlM57Sg=',
);
