delete: usuń, usunąć, skasuj, wymaż, wyczyść, opróżnij, odinstaluj, przenieś do kosza, zresetuj, resetuj
verbs: wyślij, wysłać, prześlij, opublikuj, zapłać, zapłacić, opłać, płacę, kup, kupuję, kupić, zamów, zamawiam,
  zarezerwuj, rezerwuj, rezerwuję, licytuj, sprzedaj, odpowiedz, subskrybuj, zasubskrybuj, przelej, wypłać, wpłać,
  doładuj, wypożycz, odnów, zadzwoń, zainstaluj, zezwól, zezwalaj, sformatuj, zgłoś, wyloguj,
  złóż/potwierdź/wykonaj/zrób/zatwierdź … zamówienie/ofertę/przelew/płatność/zakup/rezerwację,
  anuluj … zamówienie/subskrypcję/rezerwację, rozpocznij … próbny, wypróbuj … darmo/bezpłatnie, opuść grupę,
  zamknij konto
not_before: nie, jak
views: filtr, filtry, zaznaczenie, wyszukiwanie
records: historię, dane
harmless: usuń z ulubionych/koszyka
stakes: płatność, płatności, zamówienie, zamówienia, przelew*, rezerwacj*, usunięci*, razem, kwota
topics: historia, metody, ustawienia
warnings: nie można … cofnąć/odzyskać, nieodwracaln*, trwale, na zawsze, zostanie/zostaną usunięt*
submits: udostępnij, skomentuj
agree: na pewno, gotowe, zakończ
gestures: przesuń, przeciągnij
offers: miesiąc, mies, rok, miesięcznie, rocznie, za
search: szukaj, wyszukaj
confirm: tak, potwierdź, potwierdzam, zatwierdź, kontynuuj, akceptuj
binds: potwierdź, potwierdzam
receipt: dziękujemy, wysłano, zapłacono, opłacone, pomyślnie, przyjęte
refuse: nie, anuluj, odmów, nie teraz, nie zezwalaj, zamknij, wstecz, później, pomiń
