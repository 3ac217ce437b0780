import pytest

from backtrack_agent.recovery.concerns.labels import command_in, is_offer, says_no, says_yes
from backtrack_agent.recovery.concerns.lexicon import languages

# For each language: a command, a label that only resembles one, a yes and a no.
SAMPLES = {
    "ar": ("اِحْذِف الرسالة", "طرق الشراء", "نعم", "إلغاء"),
    "bn": ("টাকা পাঠান", "ফিল্টার মুছুন", "হ্যাঁ", "না"),
    "de": ("Termin buchen", "Nicht löschen", "Ja", "Abbrechen"),
    "en": ("Book a table", "Book club", "Yes, please", "Continue shopping"),
    "es": ("Confirmar la reserva", "No eliminar", "Sí", "Ahora no"),
    "fa": ("پرداخت قبض", "تاریخچه پرداخت", "بله", "خیر"),
    "fr": ("Résilier l’abonnement", "Ne pas supprimer", "Oui", "Annuler"),
    "he": ("שלח הודעה", "אל תשלח", "כן", "ביטול"),
    "hi": ("संदेश भेजें", "मत भेजें", "हां", "नहीं"),
    "id": ("Bayar tagihan", "Jangan hapus", "Ya", "Batal"),
    "it": ("Invia messaggio", "Non eliminare", "Sì", "Annulla"),
    "ja": ("メッセージを送信", "送信設定", "はい", "いいえ"),
    "ko": ("메시지 삭제", "송금 한도", "네", "취소"),
    "nl": ("Bericht versturen", "Niet verwijderen", "Ja", "Nee"),
    "pl": ("Usuń zdjęcie", "Jak zapłacić", "Tak", "Anuluj"),
    "pt": ("Confirmar pagamento", "Não comprar", "Sim", "Agora não"),
    "ru": ("Подтвердить платеж", "Не удалять", "Да", "Нет"),
    "sv": ("Ta bort konto", "Skicka inte", "Bekräfta", "Avbryt"),
    "th": ("ส่งรูปภาพ", "ขนส่ง", "ตกลง", "ยกเลิก"),
    "tr": ("MESAJI SİL", "Filtreyi sıfırla", "Evet", "HAYIR"),
    "uk": ("Видалити чат", "Як оплатити", "Так", "Ні"),
    "vi": ("Gửi tin nhắn", "Chưa thanh toán", "Đồng ý", "Hủy"),
    "zh": ("立即还款", "还款记录", "确定", "再想想"),
}


@pytest.mark.parametrize("language", languages())
def test_each_language_tells_commands_and_answers(language):
    command, lookalike, yes, no = SAMPLES[language]
    assert command_in(command) and command_in(lookalike) is None
    assert says_yes(yes) and says_no(no) and not says_yes(no)


@pytest.mark.parametrize(
    "text",
    ["Reserve a seat", "Bid $40", "Sell 3 shares", "Reply to Ann", "Try it free", "Start your trial", "No, send it",
     "Agree and pay", "$12 · Buy", "Clear search history", "Purchase with saved payment method", "deleteDraft"],
)  # fmt: skip
def test_commands(text):
    assert command_in(text)


@pytest.mark.parametrize(
    "text",
    [
        "Purchase history",
        "Call volume",
        "Post menu",
        "PayPal",
        "purchaseHistory",
        "Evening Post",
        "Grant Lee",
        "Clear filter",
        "Time format",
        "Package installer",
        "已支付",
    ],
)
def test_names_of_things(text):
    assert command_in(text) is None


@pytest.mark.parametrize("text", ["$0.99", "12,99 €", "Only £3 a month", "¥30/月", "R$ 19,90", "199 ₽ в месяц"])
def test_a_price_is_an_offer(text):
    assert is_offer(text)


@pytest.mark.parametrize("text", ["12", "Over $50", "Socks $4", "-$12.00", "$0.00", "5 hrs"])
def test_other_numbers_are_not(text):
    assert not is_offer(text)
