# A verb that ends in -me or -ma is a noun or a "do not", so only the bare and the polite forms are listed.
delete: sil, silin, silinsin, silmek, kaldır, kaldırılsın, temizle, boşalt, çöp kutusuna taşı, sıfırla
verbs: gönder, gönderin, gönderilsin, göndermek, yayınla, yayımla, ödeyin, satın al/alın/almak, yanıtla, cevapla,
  abone ol/olun, bağışla, kirala, biçimlendir, izin ver, şimdi/hemen öde/sat/al,
  ödeme/rezervasyon/bağış/transfer/havale/çıkış/satış yap/yapın, sipariş/teklif ver/verin, para çek/yatır/aktar,
  sipariş*/ödeme*/rezervasyon*/alışveriş* … onayla/tamamla/ver, sipariş*/abonel*/rezervasyon*/üyel* … iptal et,
  deneme* … başla*, ücretsiz dene/deneyin, oturumu/hesabı/hesabımı kapat, gruptan ayrıl/çık, öde, rezerve et, şikayet et
homographs: sat
signs: işlem*, hisse*, fiyat*, adet, portföy*, piyasa*, satış*, alış*, emir*, bakiye*, ürün*, ve, için, al, tl, ₺
not_before: otomatik
views: filtre*, seçimi, aramayı
harmless: favorilerden/sepetten kaldır/sil
stakes: ödeme, ödemeyi, sipariş, siparişi, rezervasyon, havale, silme, toplam, tutar
topics: geçmişi, yöntem*, ayarları
warnings: geri alınamaz, kalıcı olarak, silinecek*, tahsil edilecek*
submits: paylaş, yorum yap
agree: eminim, bitti, tamamla
gestures: kaydır*, sürükle*
offers: ay, yıl, aylık, yıllık
search: arama, ara
confirm: evet, tamam, onayla, devam, devam et, kabul et
binds: onayla
receipt: teşekkür*, gönderildi, ödendi, başarılı, başarıyla, tamamlandı, alındı
refuse: hayır, iptal, vazgeç, reddet, izin verme, kapat, geri, daha sonra, şimdi değil, atla
