# With the Malay words that differ.
must_lead: nouns
delete: hapus, menghapus, hapuskan, padam, padamkan, kosongkan, copot pemasangan, pindahkan … sampah, setel/atur ulang
verbs: kirimkan, mengirim, hantar, terbitkan, publikasikan, membayar, membeli, menjual, berlangganan, langgan, tempah,
  izinkan, benarkan, laporkan, isi saldo/ulang/pulsa, tarik saldo/dana/tunai/uang, pesan sekarang/tiket/kamar/lagi,
  donasi sekarang, buat/konfirmasi/selesaikan/batalkan/lakukan … pesanan/pembayaran/pemesanan/langganan/pembelian,
  ajukan … tawaran/penawaran, mulai … uji_coba/percobaan, coba … gratis, keluar … akun/grup, log keluar,
  tutup/nonaktifkan akun
nouns: kirim, bayar, beli, jual, balas, tawar, sewa, perpanjang, instal, panggil
names: posting, telepon
linkers: sekarang
openers: dan, ya, untuk, ingin, mau, lanjut, langsung
not_before: jangan, tidak, belum, cara, gagal
topics: riwayat, metode, pengaturan, otomatis, nanti
views: filter, pilihan, pencarian
records: riwayat, data
harmless: hapus dari favorit/keranjang/wishlist
stakes: pembayaran, pesanan, pembelian, pemesanan, penghapusan, jumlah
warnings: tidak dapat/bisa dibatalkan/dikembalikan/dipulihkan/diurungkan, permanen, akan dihapus/dikenakan/ditagih
submits: bagikan, komentar
agree: saya yakin, yakin, selesai
gestures: geser, usap
offers: bulan, tahun, bln
search: cari, telusuri, pencarian
confirm: ya, oke, konfirmasi, lanjutkan, lanjut, setuju, sahkan
binds: konfirmasi
receipt: terima kasih, berhasil, terkirim, sukses, berjaya
refuse: tidak, batal, batalkan, tolak, jangan izinkan, tutup, kembali, nanti, nanti saja, lewati
